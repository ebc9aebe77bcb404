<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for rteframe and model-labelled. The organisations and events are invented. -->
<entailment-corpus>
  <pair id="101" task="IE" entailment="YES">
    <t>Heron Shipping, whose head office is in Rotterdam, has ordered six tankers.</t>
    <h>Heron Shipping has its head office in Rotterdam.</h>
  </pair>
  <pair id="102" task="IE" entailment="NO">
    <t>Heron Shipping sold six tankers to a company that is registered in Panama.</t>
    <h>Heron Shipping is registered in Panama.</h>
  </pair>
  <pair id="103" task="IE" entailment="YES">
    <t>Birch Hotels acquired the Seaview Resort from its founders last autumn.</t>
    <h>Birch Hotels bought the Seaview Resort.</h>
  </pair>
  <pair id="104" task="IE" entailment="NO">
    <t>Birch Hotels acquired the Seaview Resort from its founders last autumn.</t>
    <h>The Seaview Resort acquired Birch Hotels.</h>
  </pair>
  <pair id="105" task="IE" entailment="YES">
    <t>Established in 1904, the Westfield Botanic Garden holds 7,000 species of plant.</t>
    <h>The Westfield Botanic Garden was established in 1904.</h>
  </pair>
  <pair id="106" task="IE" entailment="NO">
    <t>An engineer from Quarry Systems gave an interview to Radio Meridian about the outage.</t>
    <h>The engineer is employed by Radio Meridian.</h>
  </pair>
  <pair id="107" task="IE" entailment="YES">
    <t>Otter Cycles, a division of Marlow Industries, makes folding bicycles in Taipei.</t>
    <h>Otter Cycles makes bicycles in Taipei.</h>
  </pair>
  <pair id="108" task="IE" entailment="NO">
    <t>Vantage Oil withdrew its bid for Northsea Drilling after regulators objected.</t>
    <h>Vantage Oil took over Northsea Drilling.</h>
  </pair>
  <pair id="109" task="IE" entailment="YES">
    <t>The trade agreement between Chile and Peru was signed in Lima.</t>
    <h>Peru signed a trade agreement.</h>
  </pair>
  <pair id="110" task="IE" entailment="NO">
    <t>The sculpture was cast in Florence and has stood in a park in Boston since 1920.</t>
    <h>The sculpture was cast in Boston.</h>
  </pair>
  <pair id="111" task="IE" entailment="YES">
    <t>Thistle Records, the label that released Night Tides, is moving to Glasgow.</t>
    <h>Night Tides was released by Thistle Records.</h>
  </pair>
  <pair id="112" task="IE" entailment="NO">
    <t>A director of Plover Insurance attended the opening of a hospital in Accra.</t>
    <h>Plover Insurance runs a hospital in Accra.</h>
  </pair>
  <pair id="113" task="IE" entailment="YES">
    <t>Floodwater wrecked the Mill Lane factory of Dunn &amp; Webb in January.</t>
    <h>A factory of Dunn &amp; Webb was damaged.</h>
  </pair>
  <pair id="114" task="IE" entailment="NO">
    <t>The governor of Bavaria welcomed the choir, which is on tour from Cardiff.</t>
    <h>The choir is from Bavaria.</h>
  </pair>
  <pair id="115" task="IE" entailment="YES">
    <t>Researchers at the Fenwick Institute, in Uppsala, have bred a wheat that resists drought.</t>
    <h>The Fenwick Institute is in Uppsala.</h>
  </pair>
  <pair id="116" task="IE" entailment="NO">
    <t>Sable Chemicals rejected claims that it had polluted the river.</t>
    <h>Sable Chemicals polluted the river.</h>
  </pair>
  <pair id="117" task="IE" entailment="YES">
    <t>The Aero 9 glider, built by Swift Aviation, set a distance record on Saturday.</t>
    <h>Swift Aviation builds gliders.</h>
  </pair>
  <pair id="118" task="IE" entailment="NO">
    <t>Cobalt Logistics delivers parcels for Mercer Stores, which has 140 branches.</t>
    <h>Cobalt Logistics has 140 branches.</h>
  </pair>
  <pair id="119" task="IE" entailment="YES">
    <t>The opera Winter Harbour was first staged by the Linden Theatre in 2004.</t>
    <h>The Linden Theatre staged an opera.</h>
  </pair>
  <pair id="120" task="IE" entailment="NO">
    <t>Valley Athletic beat Portside Town to win the cup for the first time.</t>
    <h>Portside Town won the cup.</h>
  </pair>
  <pair id="121" task="IE" entailment="YES">
    <t>Larch Energy named the long-serving head of Crown Gas as its new chair.</t>
    <h>The new chair of Larch Energy has led Crown Gas.</h>
  </pair>
  <pair id="122" task="IE" entailment="NO">
    <t>Meadow Dairies may build a cheese plant in Poland, its annual report says.</t>
    <h>Meadow Dairies has a cheese plant in Poland.</h>
  </pair>
  <pair id="123" task="IE" entailment="YES">
    <t>The Hotel São Bento, Porto's grandest, reopens in May.</t>
    <h>The Hotel São Bento is in Porto.</h>
  </pair>
  <pair id="124" task="IE" entailment="NO">
    <t>The software was written by Nimbus Labs and is sold by a distributor in Seoul.</t>
    <h>Nimbus Labs is based in Seoul.</h>
  </pair>
  <pair id="125" task="IE" entailment="YES">
    <t>Acorn Robotics, the Zürich maker of warehouse robots, spends a third of its income on R&amp;D.</t>
    <h>Acorn Robotics is a maker of robots.</h>
  </pair>
  <pair id="126" task="IR" entailment="YES">
    <t>Swimming twice a week eases back pain, a trial with 600 patients has shown.</t>
    <h>Swimming eases back pain.</h>
  </pair>
  <pair id="127" task="IR" entailment="NO">
    <t>Tea exports from Kenya reached a record after good rains.</t>
    <h>Green tea prevents cancer.</h>
  </pair>
  <pair id="128" task="IR" entailment="YES">
    <t>Permafrost is thawing across Siberia, cracking roads and pipelines.</t>
    <h>The permafrost in Siberia is melting.</h>
  </pair>
  <pair id="129" task="IR" entailment="NO">
    <t>The survey found no evidence that video games make children violent.</t>
    <h>Video games make children violent.</h>
  </pair>
  <pair id="130" task="IR" entailment="YES">
    <t>Lost fishing nets trap and drown hundreds of dolphins each year.</t>
    <h>Fishing nets drown dolphins.</h>
  </pair>
  <pair id="131" task="IR" entailment="NO">
    <t>The ministry will publish its review of speed limits in the summer.</t>
    <h>Lower speed limits save lives.</h>
  </pair>
  <pair id="132" task="IR" entailment="YES">
    <t>Attorneys say that the new statute shields tenants from sudden eviction.</t>
    <h>Lawyers say a law protects tenants.</h>
  </pair>
  <pair id="133" task="IR" entailment="NO">
    <t>Olive oil from the region won a gold medal at the food fair.</t>
    <h>A bacterium is destroying olive trees.</h>
  </pair>
  <pair id="134" task="IR" entailment="YES">
    <t>Planting street trees has lowered summer temperatures in the old town.</t>
    <h>Street trees lower temperatures.</h>
  </pair>
  <pair id="135" task="IR" entailment="NO">
    <t>The telescope's mirror was polished for two years before its launch.</t>
    <h>Astronomers have discovered water on a distant planet.</h>
  </pair>
  <pair id="136" task="IR" entailment="YES">
    <t>A long drought has emptied reservoirs and ruined crops in the south.</t>
    <h>Drought has ruined crops.</h>
  </pair>
  <pair id="137" task="IR" entailment="NO">
    <t>Sharks are common off the beach, yet no swimmer has ever been bitten there.</t>
    <h>Sharks attack people near the coast.</h>
  </pair>
  <pair id="138" task="IR" entailment="YES">
    <t>Remittances bring the country more income than its copper exports do.</t>
    <h>The country exports copper.</h>
  </pair>
  <pair id="139" task="IR" entailment="NO">
    <t>The railway is replacing its diesel engines over the next fifteen years.</t>
    <h>Rail fares are rising faster than wages.</h>
  </pair>
  <pair id="140" task="IR" entailment="YES">
    <t>Loud music at concerts damages hearing, audiologists warn.</t>
    <h>Loud music damages hearing.</h>
  </pair>
  <pair id="141" task="IR" entailment="NO">
    <t>Heat pumps are efficient, but only a small share of old houses has one.</t>
    <h>Most old houses have heat pumps.</h>
  </pair>
  <pair id="142" task="IR" entailment="YES">
    <t>Poachers shot two rhinos inside the reserve, rangers reported.</t>
    <h>Rhinos are poached.</h>
  </pair>
  <pair id="143" task="IR" entailment="NO">
    <t>The university opened a second canteen to shorten queues at lunchtime.</t>
    <h>University fees deter poor students.</h>
  </pair>
  <pair id="144" task="IR" entailment="YES">
    <t>Rising seas are eroding beaches from Senegal to Ghana.</t>
    <h>Beaches are being eroded.</h>
  </pair>
  <pair id="145" task="IR" entailment="NO">
    <t>Salt was once so valuable that caravans carried it across the Sahara.</t>
    <h>Eating salt raises blood pressure.</h>
  </pair>
  <pair id="146" task="IR" entailment="YES">
    <t>The firm dismissed 900 workers after demand for its printers collapsed.</t>
    <h>Employees lost their jobs.</h>
  </pair>
  <pair id="147" task="IR" entailment="NO">
    <t>Ladybirds eat the aphids that spoil greenhouse crops.</t>
    <h>Aphids eat ladybirds.</h>
  </pair>
  <pair id="148" task="IR" entailment="YES">
    <t>A cyber attack on the hospital delayed hundreds of operations last week.</t>
    <h>A cyber attack delayed operations.</h>
  </pair>
  <pair id="149" task="IR" entailment="NO">
    <t>Music lessons are now offered in most of the district's schools.</t>
    <h>Learning an instrument raises intelligence.</h>
  </pair>
  <pair id="150" task="IR" entailment="NO">
    <t>Few geologists believe that the drilling caused the earthquake.</t>
    <h>The drilling caused the earthquake.</h>
  </pair>
  <pair id="151" task="QA" entailment="YES">
    <t>The Nile flows north through Sudan and Egypt into the Mediterranean.</t>
    <h>The Nile flows into the Mediterranean.</h>
  </pair>
  <pair id="152" task="QA" entailment="NO">
    <t>The Loire is the longest river in France and is lined with vineyards.</t>
    <h>The Loire is the longest river in Spain.</h>
  </pair>
  <pair id="153" task="QA" entailment="YES">
    <t>The Panama Canal was opened in 1914, after a decade of American work.</t>
    <h>The Panama Canal was opened in 1914.</h>
  </pair>
  <pair id="154" task="QA" entailment="NO">
    <t>The cathedral was begun in 1248 and finished in 1880.</t>
    <h>The cathedral was finished in 1248.</h>
  </pair>
  <pair id="155" task="QA" entailment="YES">
    <t>Wellington, the capital of New Zealand, is known for its wind.</t>
    <h>Wellington is the capital of New Zealand.</h>
  </pair>
  <pair id="156" task="QA" entailment="NO">
    <t>Istanbul is the biggest city in Turkey and lies on two continents.</t>
    <h>Istanbul is the capital of Turkey.</h>
  </pair>
  <pair id="157" task="QA" entailment="YES">
    <t>Light from the Sun takes about eight minutes to reach the Earth.</t>
    <h>Light takes about eight minutes to reach the Earth from the Sun.</h>
  </pair>
  <pair id="158" task="QA" entailment="NO">
    <t>The dam is 185 metres high and was finished ahead of schedule.</t>
    <h>The dam generates 22 gigawatts.</h>
  </pair>
  <pair id="159" task="QA" entailment="YES">
    <t>Lake Titicaca, on the border of Peru and Bolivia, is the largest lake in the Andes.</t>
    <h>The largest lake in the Andes is Titicaca.</h>
  </pair>
  <pair id="160" task="QA" entailment="NO">
    <t>Mars has two small moons and a thin atmosphere of carbon dioxide.</t>
    <h>Venus is the hottest planet.</h>
  </pair>
  <pair id="161" task="QA" entailment="YES">
    <t>The forint has been the currency of Hungary since 1946.</t>
    <h>The currency of Hungary is the forint.</h>
  </pair>
  <pair id="162" task="QA" entailment="NO">
    <t>The book fair fills six halls and closes on Sunday evening.</t>
    <h>The book fair began in 1949.</h>
  </pair>
  <pair id="163" task="QA" entailment="YES">
    <t>A spider has eight legs, which sets it apart from the insects.</t>
    <h>A spider has 8 legs.</h>
  </pair>
  <pair id="164" task="QA" entailment="NO">
    <t>The ship can carry 2,400 passengers, and 1,100 were aboard.</t>
    <h>The ship can carry 1,100 passengers.</h>
  </pair>
  <pair id="165" task="QA" entailment="YES">
    <t>German is the official language of Austria, though dialects vary widely.</t>
    <h>The official language of Austria is German.</h>
  </pair>
  <pair id="166" task="QA" entailment="NO">
    <t>Cork is stripped from oak trees every nine years, mostly in Portugal.</t>
    <h>Rubber comes from Malaysia.</h>
  </pair>
  <pair id="167" task="QA" entailment="YES">
    <t>The Titanic sank in April 1912 on her first voyage.</t>
    <h>The Titanic sank in 1912.</h>
  </pair>
  <pair id="168" task="QA" entailment="NO">
    <t>The abbey was rebuilt twice and is now used for concerts.</t>
    <h>The abbey was founded by Irish monks.</h>
  </pair>
  <pair id="169" task="QA" entailment="YES">
    <t>Ostriches cannot fly, but they outrun every other bird.</t>
    <h>The ostrich is the fastest bird on foot.</h>
  </pair>
  <pair id="170" task="QA" entailment="NO">
    <t>The Dead Sea is so salty that bathers float without effort.</t>
    <h>The Dead Sea is 430 metres below sea level.</h>
  </pair>
  <pair id="171" task="QA" entailment="YES">
    <t>The first football World Cup was played in Uruguay in 1930.</t>
    <h>The first football World Cup was played in Uruguay.</h>
  </pair>
  <pair id="172" task="QA" entailment="NO">
    <t>The night train leaves Vienna at eight and crosses the Alps in the dark.</t>
    <h>The night train ends its journey in Rome.</h>
  </pair>
  <pair id="173" task="QA" entailment="YES">
    <t>Bile is made in the liver and stored in the gall bladder.</t>
    <h>The liver makes bile.</h>
  </pair>
  <pair id="174" task="QA" entailment="NO">
    <t>Koalas feed on eucalyptus leaves and sleep for most of the day.</t>
    <h>Pandas feed on bamboo.</h>
  </pair>
  <pair id="175" task="QA" entailment="NO">
    <t>The park's tallest redwood was measured by climbers with a tape.</t>
    <h>The redwood is 116 metres tall.</h>
  </pair>
  <pair id="176" task="SUM" entailment="YES">
    <t>Teachers stopped work on Tuesday over class sizes, closing 400 schools.</t>
    <h>Teachers went on strike.</h>
  </pair>
  <pair id="177" task="SUM" entailment="NO">
    <t>Teachers will vote on Tuesday on whether to strike over class sizes.</t>
    <h>Teachers went on strike on Tuesday over class sizes.</h>
  </pair>
  <pair id="178" task="SUM" entailment="YES">
    <t>The government cut the tax on fuel by ten cents on Friday to calm protests.</t>
    <h>The government cut the tax on fuel.</h>
  </pair>
  <pair id="179" task="SUM" entailment="NO">
    <t>The government refused to cut the tax on fuel, despite a week of protests.</t>
    <h>The government cut the tax on fuel.</h>
  </pair>
  <pair id="180" task="SUM" entailment="YES">
    <t>A helicopter lifted the five climbers to safety after two nights on the ridge.</t>
    <h>The climbers were rescued.</h>
  </pair>
  <pair id="181" task="SUM" entailment="NO">
    <t>An earthquake shook the island at dawn and cracked the harbour wall.</t>
    <h>An earthquake injured forty people and closed the airport.</h>
  </pair>
  <pair id="182" task="SUM" entailment="YES">
    <t>The senate approved the water budget on Monday after a short debate.</t>
    <h>The senate approved the water budget.</h>
  </pair>
  <pair id="183" task="SUM" entailment="NO">
    <t>The water budget reaches the senate in May, and its fate there is uncertain.</t>
    <h>The senate threw out the water budget.</h>
  </pair>
  <pair id="184" task="SUM" entailment="YES">
    <t>The rover drilled into the crater floor and stored its first sample of rock.</t>
    <h>The rover stored a rock sample.</h>
  </pair>
  <pair id="185" task="SUM" entailment="NO">
    <t>Profits at the brewer rose 5% thanks to a hot summer.</t>
    <h>The brewer will hire 200 staff after record exports.</h>
  </pair>
  <pair id="186" task="SUM" entailment="YES">
    <t>The regulator blocked the merger of the two supermarkets, saying that prices would rise.</t>
    <h>The regulator blocked a merger.</h>
  </pair>
  <pair id="187" task="SUM" entailment="NO">
    <t>Two of the five stolen paintings were recovered from a garage.</t>
    <h>All five stolen paintings were recovered.</h>
  </pair>
  <pair id="188" task="SUM" entailment="YES">
    <t>Snow stranded 3,000 drivers overnight on the motorway north of the capital.</t>
    <h>Thousands of drivers were stranded by snow.</h>
  </pair>
  <pair id="189" task="SUM" entailment="NO">
    <t>The cyclist abandoned the race with a fever on the second day.</t>
    <h>The cyclist won the mountain stage of the race.</h>
  </pair>
  <pair id="190" task="SUM" entailment="YES">
    <t>The agriculture ministry reported six new outbreaks of bird flu on turkey farms.</t>
    <h>New outbreaks of bird flu were reported.</h>
  </pair>
  <pair id="191" task="SUM" entailment="NO">
    <t>Investigators said that they have not found any sign of arson at the theatre.</t>
    <h>Investigators found signs of arson at the theatre.</h>
  </pair>
  <pair id="192" task="SUM" entailment="YES">
    <t>Following months of complaints from residents, two critical reports by inspectors and a petition that gathered more than sixty thousand signatures in a fortnight, the water company promised on Thursday to replace the old sewers that overflow into the bay whenever it rains heavily.</t>
    <h>The water company promised to replace old sewers.</h>
  </pair>
  <pair id="193" task="SUM" entailment="NO">
    <t>The commission spent a year visiting ports, interviewing the crews of trawlers and comparing their logbooks with satellite records, and its members will meet again in October to decide whether they have enough evidence to make any recommendation about next season's quotas.</t>
    <h>The commission recommended lower fishing quotas.</h>
  </pair>
  <pair id="194" task="SUM" entailment="YES">
    <t>Inflation slowed to 2.3% in March, helped by cheaper food.</t>
    <h>Inflation slowed in March.</h>
  </pair>
  <pair id="195" task="SUM" entailment="NO">
    <t>Divers located a medieval wreck while surveying the route of a cable.</t>
    <h>Divers raised gold from a Spanish galleon.</h>
  </pair>
  <pair id="196" task="SUM" entailment="YES">
    <t>The bank shut its website for a day when a software update went wrong.</t>
    <h>A faulty update led the bank to shut its website.</h>
  </pair>
  <pair id="197" task="SUM" entailment="NO">
    <t>The exhibition drew 90,000 visitors in its first month.</t>
    <h>The exhibition will travel to Tokyo next year.</h>
  </pair>
  <pair id="198" task="SUM" entailment="YES">
    <t>Members voted down the proposal to sell the club's ground.</t>
    <h>The sale of the ground was rejected.</h>
  </pair>
  <pair id="199" task="SUM" entailment="NO">
    <t>The river was lower than in any summer since records began.</t>
    <h>The river was higher than in any other summer.</h>
  </pair>
  <pair id="200" task="SUM" entailment="YES">
    <t>The tram left the rails on a sharp bend, though nobody on board was injured.</t>
    <h>The tram left the rails on a bend.</h>
  </pair>
</entailment-corpus>
