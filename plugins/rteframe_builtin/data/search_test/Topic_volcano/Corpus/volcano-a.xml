<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="volcano-a" type="story">
  <HEADLINE s_id="0">Mount Serra erupts</HEADLINE>
  <TEXT>
    <S s_id="1">Mount Serra erupted on Friday for the first time since 1931.</S>
    <S s_id="2">Ash from the volcano closed the island's only airport.</S>
    <S s_id="3">Police evacuated 2,000 villagers from the southern slopes.</S>
    <S s_id="4">Scientists had recorded small tremors for a month.</S>
    <S s_id="5">The northern beaches remain open.</S>
  </TEXT>
</DOC>
