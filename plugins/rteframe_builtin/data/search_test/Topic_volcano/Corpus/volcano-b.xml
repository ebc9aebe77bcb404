<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="volcano-b" type="story">
  <HEADLINE s_id="0">Islanders wait for news</HEADLINE>
  <TEXT>
    <S s_id="1">The eruption of Mount Serra entered its third day on Sunday.</S>
    <S s_id="2">The airport is still closed because of falling ash.</S>
    <S s_id="3">About 2,000 people who were moved from their villages are sleeping in schools.</S>
    <S s_id="4">Lava has not reached any house.</S>
    <S s_id="5">Farmers fear for their vines.</S>
  </TEXT>
</DOC>
