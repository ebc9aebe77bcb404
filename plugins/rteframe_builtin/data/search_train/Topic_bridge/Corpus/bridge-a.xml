<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="bridge-a" type="story">
  <HEADLINE s_id="0">Storm closes the Aldport bridge</HEADLINE>
  <TEXT>
    <S s_id="1">The Aldport bridge was closed on Monday after a storm snapped two of its cables.</S>
    <S s_id="2">Engineers said that repairs to the bridge will take six weeks.</S>
    <S s_id="3">About 40,000 cars cross the bridge on a normal day.</S>
    <S s_id="4">The storm also tore roofs from houses near the harbour.</S>
    <S s_id="5">No one was injured.</S>
  </TEXT>
</DOC>
