<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>A new library opened in Marsby.</text></H>
  <H h_id="2"><text>The library cost 12 million euros.</text></H>
  <H h_id="3"><text>Fire damaged the old library.</text></H>
  <H h_id="4"><text>The library has 3D printers.</text></H>
</HYPOTHESES>
