<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="otters-b" type="story">
  <HEADLINE s_id="0">Cleaner water brings wildlife</HEADLINE>
  <TEXT>
    <S s_id="1">The water of the Wend is cleaner now than at any time in a century.</S>
    <S s_id="2">Volunteers have seen otters on the river Wend every week this summer.</S>
    <S s_id="3">Tanneries once poured their waste into the river.</S>
    <S s_id="4">Two otter cubs were caught on camera in the spring.</S>
    <S s_id="5">Beavers have not been seen.</S>
  </TEXT>
</DOC>
