<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>Mount Serra erupted.</text></H>
  <H h_id="2"><text>Ash closed the airport.</text></H>
  <H h_id="3"><text>Villagers were evacuated.</text></H>
  <H h_id="4"><text>Scientists recorded tremors.</text></H>
</HYPOTHESES>
