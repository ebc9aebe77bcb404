<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for rteframe and model-labelled. The places and events are invented. -->
<entailment_corpus>
  <TOPIC t_id="bridge">
    <H h_id="1">
      <H_sentence>The Aldport bridge is closed.</H_sentence>
      <text doc_id="bridge-a" s_id="0" evaluation="YES">Storm closes the Aldport bridge</text>
      <text doc_id="bridge-a" s_id="1" evaluation="YES">The Aldport bridge was closed on Monday after a storm snapped two of its cables.</text>
      <text doc_id="bridge-b" s_id="1" evaluation="YES">Extra ferries are carrying commuters while the Aldport bridge is shut.</text>
    </H>
    <H h_id="2">
      <H_sentence>A storm broke cables of the bridge.</H_sentence>
      <text doc_id="bridge-a" s_id="1" evaluation="YES">The Aldport bridge was closed on Monday after a storm snapped two of its cables.</text>
      <text doc_id="bridge-b" s_id="2" evaluation="YES">Two cables of the bridge broke in Monday's storm.</text>
    </H>
    <H h_id="3">
      <H_sentence>The repairs will take six weeks.</H_sentence>
      <text doc_id="bridge-a" s_id="2" evaluation="YES">Engineers said that repairs to the bridge will take six weeks.</text>
      <text doc_id="bridge-b" s_id="3" evaluation="YES">Shopkeepers fear that the six weeks of repairs will ruin the holiday season.</text>
    </H>
    <H h_id="4">
      <H_sentence>Ferries are carrying commuters.</H_sentence>
      <text doc_id="bridge-b" s_id="1" evaluation="YES">Extra ferries are carrying commuters while the Aldport bridge is shut.</text>
    </H>
  </TOPIC>
  <TOPIC t_id="otters">
    <H h_id="1">
      <H_sentence>Otters live in the river Wend.</H_sentence>
      <text doc_id="otters-a" s_id="0" evaluation="YES">Otters are back in the Wend</text>
      <text doc_id="otters-a" s_id="1" evaluation="YES">Otters have returned to the river Wend after an absence of fifty years.</text>
      <text doc_id="otters-b" s_id="2" evaluation="YES">Volunteers have seen otters on the river Wend every week this summer.</text>
    </H>
    <H h_id="2">
      <H_sentence>Otter cubs were filmed.</H_sentence>
      <text doc_id="otters-a" s_id="2" evaluation="YES">Cameras filmed a female otter with two cubs in April.</text>
      <text doc_id="otters-b" s_id="4" evaluation="YES">Two otter cubs were caught on camera in the spring.</text>
    </H>
    <H h_id="3">
      <H_sentence>Tanneries polluted the river.</H_sentence>
      <text doc_id="otters-a" s_id="3" evaluation="YES">The river was badly polluted by tanneries until the 1990s.</text>
      <text doc_id="otters-b" s_id="3" evaluation="YES">Tanneries once poured their waste into the river.</text>
    </H>
    <H h_id="4">
      <H_sentence>The river has become cleaner.</H_sentence>
      <text doc_id="otters-b" s_id="1" evaluation="YES">The water of the Wend is cleaner now than at any time in a century.</text>
    </H>
  </TOPIC>
  <TOPIC t_id="library">
    <H h_id="1">
      <H_sentence>A new library opened in Marsby.</H_sentence>
      <text doc_id="library-a" s_id="0" evaluation="YES">New library opens in Marsby</text>
      <text doc_id="library-a" s_id="1" evaluation="YES">Marsby opened its new public library on Saturday.</text>
      <text doc_id="library-b" s_id="1" evaluation="YES">Thousands queued on Saturday for the opening of the library in Marsby.</text>
    </H>
    <H h_id="2">
      <H_sentence>The library cost 12 million euros.</H_sentence>
      <text doc_id="library-a" s_id="2" evaluation="YES">The library cost 12 million euros, twice the first estimate.</text>
      <text doc_id="library-b" s_id="2" evaluation="YES">Critics say that 12 million euros was too much to have spent on the building.</text>
    </H>
    <H h_id="3">
      <H_sentence>Fire damaged the old library.</H_sentence>
      <text doc_id="library-a" s_id="4" evaluation="YES">The old library was damaged by fire four years ago.</text>
      <text doc_id="library-b" s_id="3" evaluation="YES">A blaze gutted the previous library.</text>
    </H>
    <H h_id="4">
      <H_sentence>The library has 3D printers.</H_sentence>
      <text doc_id="library-a" s_id="3" evaluation="YES">It holds 200,000 books and a workshop with 3D printers.</text>
    </H>
  </TOPIC>
</entailment_corpus>
