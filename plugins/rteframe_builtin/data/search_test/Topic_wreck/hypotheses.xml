<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>Divers found a Roman wreck.</text></H>
  <H h_id="2"><text>The ship carried olive oil.</text></H>
  <H h_id="3"><text>Fishing is banned at the site.</text></H>
  <H h_id="4"><text>The wreck lies 45 metres deep.</text></H>
</HYPOTHESES>
