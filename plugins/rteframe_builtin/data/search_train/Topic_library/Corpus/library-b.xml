<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="library-b" type="story">
  <HEADLINE s_id="0">Crowds at the library</HEADLINE>
  <TEXT>
    <S s_id="1">Thousands queued on Saturday for the opening of the library in Marsby.</S>
    <S s_id="2">Critics say that 12 million euros was too much to have spent on the building.</S>
    <S s_id="3">A blaze gutted the previous library.</S>
    <S s_id="4">Children can borrow books and musical instruments.</S>
    <S s_id="5">A café may open next year.</S>
  </TEXT>
</DOC>
