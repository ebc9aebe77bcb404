<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="trams-a" type="story">
  <HEADLINE s_id="0">Tram drivers strike in Kelmouth</HEADLINE>
  <TEXT>
    <S s_id="1">Tram drivers in Kelmouth began a strike on Wednesday over night shifts.</S>
    <S s_id="2">No trams ran in the city all day.</S>
    <S s_id="3">The union wants a pay rise of 6%.</S>
    <S s_id="4">The operator has offered 3%.</S>
    <S s_id="5">Bicycle hire doubled.</S>
  </TEXT>
</DOC>
