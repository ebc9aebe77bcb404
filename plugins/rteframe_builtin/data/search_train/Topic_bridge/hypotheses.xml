<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>The Aldport bridge is closed.</text></H>
  <H h_id="2"><text>A storm broke cables of the bridge.</text></H>
  <H h_id="3"><text>The repairs will take six weeks.</text></H>
  <H h_id="4"><text>Ferries are carrying commuters.</text></H>
</HYPOTHESES>
