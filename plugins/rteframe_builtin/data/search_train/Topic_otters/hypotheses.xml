<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>Otters live in the river Wend.</text></H>
  <H h_id="2"><text>Otter cubs were filmed.</text></H>
  <H h_id="3"><text>Tanneries polluted the river.</text></H>
  <H h_id="4"><text>The river has become cleaner.</text></H>
</HYPOTHESES>
