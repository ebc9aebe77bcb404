<?xml version="1.0" encoding="UTF-8"?>
<HYPOTHESES>
  <H h_id="1"><text>Tram drivers are on strike in Kelmouth.</text></H>
  <H h_id="2"><text>The union wants a 6% pay rise.</text></H>
  <H h_id="3"><text>The operator offered 3%.</text></H>
  <H h_id="4"><text>Talks broke down.</text></H>
</HYPOTHESES>
