<?xml version="1.0" encoding="UTF-8"?>
<DOC doc_id="wreck-b" type="story">
  <HEADLINE s_id="0">Museum hopes to show the cargo</HEADLINE>
  <TEXT>
    <S s_id="1">A Roman wreck discovered by divers near Cape Lorn is unusually well preserved.</S>
    <S s_id="2">Its cargo of olive oil came from southern Spain.</S>
    <S s_id="3">Fishing has been banned around the wreck.</S>
    <S s_id="4">Raising the ship would cost millions.</S>
    <S s_id="5">The museum hopes to show some jars next summer.</S>
  </TEXT>
</DOC>
