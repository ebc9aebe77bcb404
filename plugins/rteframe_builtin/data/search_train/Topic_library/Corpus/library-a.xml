<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="library-a" type="story">
  <HEADLINE s_id="0">New library opens in Marsby</HEADLINE>
  <TEXT>
    <S s_id="1">Marsby opened its new public library on Saturday.</S>
    <S s_id="2">The library cost 12 million euros, twice the first estimate.</S>
    <S s_id="3">It holds 200,000 books and a workshop with 3D printers.</S>
    <S s_id="4">The old library was damaged by fire four years ago.</S>
    <S s_id="5">The mayor called it the town's living room.</S>
  </TEXT>
</DOC>
