<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="wreck-a" type="story">
  <HEADLINE s_id="0">Roman ship found off Cape Lorn</HEADLINE>
  <TEXT>
    <S s_id="1">Divers have found the wreck of a Roman ship off Cape Lorn.</S>
    <S s_id="2">The ship was carrying hundreds of jars of olive oil.</S>
    <S s_id="3">It lies at a depth of 45 metres.</S>
    <S s_id="4">The site is closed to fishing boats.</S>
    <S s_id="5">No coins have been found so far.</S>
  </TEXT>
</DOC>
