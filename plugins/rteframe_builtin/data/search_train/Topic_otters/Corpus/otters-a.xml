<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="otters-a" type="story">
  <HEADLINE s_id="0">Otters are back in the Wend</HEADLINE>
  <TEXT>
    <S s_id="1">Otters have returned to the river Wend after an absence of fifty years.</S>
    <S s_id="2">Cameras filmed a female otter with two cubs in April.</S>
    <S s_id="3">The river was badly polluted by tanneries until the 1990s.</S>
    <S s_id="4">Anglers worry that otters may eat the trout.</S>
    <S s_id="5">A survey of the whole river is planned.</S>
  </TEXT>
</DOC>
