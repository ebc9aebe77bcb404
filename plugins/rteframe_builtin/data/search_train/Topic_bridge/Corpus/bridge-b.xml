<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="bridge-b" type="story">
  <HEADLINE s_id="0">Ferries return to Aldport</HEADLINE>
  <TEXT>
    <S s_id="1">Extra ferries are carrying commuters while the Aldport bridge is shut.</S>
    <S s_id="2">Two cables of the bridge broke in Monday's storm.</S>
    <S s_id="3">Shopkeepers fear that the six weeks of repairs will ruin the holiday season.</S>
    <S s_id="4">The council has not said who will pay for the repairs.</S>
    <S s_id="5">The bridge opened in 1974.</S>
  </TEXT>
</DOC>
