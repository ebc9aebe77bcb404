<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for rteframe and model-labelled. The places and events are invented. -->
<entailment_corpus>
  <TOPIC t_id="volcano">
    <H h_id="1">
      <H_sentence>Mount Serra erupted.</H_sentence>
      <text doc_id="volcano-a" s_id="0" evaluation="YES">Mount Serra erupts</text>
      <text doc_id="volcano-a" s_id="1" evaluation="YES">Mount Serra erupted on Friday for the first time since 1931.</text>
      <text doc_id="volcano-b" s_id="1" evaluation="YES">The eruption of Mount Serra entered its third day on Sunday.</text>
    </H>
    <H h_id="2">
      <H_sentence>Ash closed the airport.</H_sentence>
      <text doc_id="volcano-a" s_id="2" evaluation="YES">Ash from the volcano closed the island's only airport.</text>
      <text doc_id="volcano-b" s_id="2" evaluation="YES">The airport is still closed because of falling ash.</text>
    </H>
    <H h_id="3">
      <H_sentence>Villagers were evacuated.</H_sentence>
      <text doc_id="volcano-a" s_id="3" evaluation="YES">Police evacuated 2,000 villagers from the southern slopes.</text>
      <text doc_id="volcano-b" s_id="3" evaluation="YES">About 2,000 people who were moved from their villages are sleeping in schools.</text>
    </H>
    <H h_id="4">
      <H_sentence>Scientists recorded tremors.</H_sentence>
      <text doc_id="volcano-a" s_id="4" evaluation="YES">Scientists had recorded small tremors for a month.</text>
    </H>
  </TOPIC>
  <TOPIC t_id="trams">
    <H h_id="1">
      <H_sentence>Tram drivers are on strike in Kelmouth.</H_sentence>
      <text doc_id="trams-a" s_id="0" evaluation="YES">Tram drivers strike in Kelmouth</text>
      <text doc_id="trams-a" s_id="1" evaluation="YES">Tram drivers in Kelmouth began a strike on Wednesday over night shifts.</text>
      <text doc_id="trams-b" s_id="1" evaluation="YES">The strike by Kelmouth's tram drivers will go on into next week.</text>
    </H>
    <H h_id="2">
      <H_sentence>The union wants a 6% pay rise.</H_sentence>
      <text doc_id="trams-a" s_id="3" evaluation="YES">The union wants a pay rise of 6%.</text>
      <text doc_id="trams-b" s_id="3" evaluation="YES">Drivers' leaders are demanding 6% more pay.</text>
    </H>
    <H h_id="3">
      <H_sentence>The operator offered 3%.</H_sentence>
      <text doc_id="trams-a" s_id="4" evaluation="YES">The operator has offered 3%.</text>
      <text doc_id="trams-b" s_id="2" evaluation="YES">Talks broke down when the operator would not raise its offer of 3%.</text>
    </H>
    <H h_id="4">
      <H_sentence>Talks broke down.</H_sentence>
      <text doc_id="trams-b" s_id="2" evaluation="YES">Talks broke down when the operator would not raise its offer of 3%.</text>
    </H>
  </TOPIC>
  <TOPIC t_id="wreck">
    <H h_id="1">
      <H_sentence>Divers found a Roman wreck.</H_sentence>
      <text doc_id="wreck-a" s_id="1" evaluation="YES">Divers have found the wreck of a Roman ship off Cape Lorn.</text>
      <text doc_id="wreck-b" s_id="1" evaluation="YES">A Roman wreck discovered by divers near Cape Lorn is unusually well preserved.</text>
    </H>
    <H h_id="2">
      <H_sentence>The ship carried olive oil.</H_sentence>
      <text doc_id="wreck-a" s_id="2" evaluation="YES">The ship was carrying hundreds of jars of olive oil.</text>
      <text doc_id="wreck-b" s_id="2" evaluation="YES">Its cargo of olive oil came from southern Spain.</text>
    </H>
    <H h_id="3">
      <H_sentence>Fishing is banned at the site.</H_sentence>
      <text doc_id="wreck-a" s_id="4" evaluation="YES">The site is closed to fishing boats.</text>
      <text doc_id="wreck-b" s_id="3" evaluation="YES">Fishing has been banned around the wreck.</text>
    </H>
    <H h_id="4">
      <H_sentence>The wreck lies 45 metres deep.</H_sentence>
      <text doc_id="wreck-a" s_id="3" evaluation="YES">It lies at a depth of 45 metres.</text>
    </H>
  </TOPIC>
</entailment_corpus>
