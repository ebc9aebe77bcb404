<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="trams-b" type="story">
  <HEADLINE s_id="0">No end to the tram dispute</HEADLINE>
  <TEXT>
    <S s_id="1">The strike by Kelmouth's tram drivers will go on into next week.</S>
    <S s_id="2">Talks broke down when the operator would not raise its offer of 3%.</S>
    <S s_id="3">Drivers' leaders are demanding 6% more pay.</S>
    <S s_id="4">Buses are running as usual.</S>
    <S s_id="5">Bus drivers may hold their own ballot on a strike.</S>
  </TEXT>
</DOC>
