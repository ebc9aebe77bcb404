<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for rteframe and model-labelled. The organisations and events are invented. -->
<entailment-corpus>
  <pair id="1" task="IE" entailment="YES">
    <t>Northwind Ferries, which is based in Bergen, carried two million passengers last year.</t>
    <h>Northwind Ferries is based in Bergen.</h>
  </pair>
  <pair id="2" task="IE" entailment="NO">
    <t>Northwind Ferries opened a ticket office in Bergen, far from its headquarters in Tromsø.</t>
    <h>Northwind Ferries has its headquarters in Bergen.</h>
  </pair>
  <pair id="3" task="IE" entailment="YES">
    <t>The bakery chain Golden Crust was bought by Harlow Foods for $40 million in March.</t>
    <h>Harlow Foods owns Golden Crust.</h>
  </pair>
  <pair id="4" task="IE" entailment="NO">
    <t>The bakery chain Golden Crust was bought by Harlow Foods for $40 million in March.</t>
    <h>Golden Crust bought Harlow Foods.</h>
  </pair>
  <pair id="5" task="IE" entailment="YES">
    <t>Founded in 1962, the Lakeside Observatory now employs 85 astronomers and engineers.</t>
    <h>The Lakeside Observatory was founded in 1962.</h>
  </pair>
  <pair id="6" task="IE" entailment="NO">
    <t>A spokeswoman for Tern Airlines declined to comment on a report in the Harbour Gazette.</t>
    <h>The spokeswoman works for the Harbour Gazette.</h>
  </pair>
  <pair id="7" task="IE" entailment="YES">
    <t>Kestrel Motors, a subsidiary of the Alder Group, will close its plant in Leeds.</t>
    <h>Kestrel Motors has a plant in Leeds.</h>
  </pair>
  <pair id="8" task="IE" entailment="YES">
    <t>The treaty was signed in Lisbon by the foreign ministers of Spain and Portugal.</t>
    <h>Spain signed a treaty.</h>
  </pair>
  <pair id="9" task="IE" entailment="NO">
    <t>Talks on a merger between Orbit Telecom and Bluewave collapsed on Friday night.</t>
    <h>Orbit Telecom merged with Bluewave.</h>
  </pair>
  <pair id="10" task="IE" entailment="NO">
    <t>The painting, on loan from a museum in Ghent, was stolen from a gallery in Lyon.</t>
    <h>The painting was stolen from a museum in Ghent.</h>
  </pair>
  <pair id="11" task="IE" entailment="YES">
    <t>Redwood Press, the publisher of the Atlas of Rivers, has moved to Dublin.</t>
    <h>The Atlas of Rivers is published by Redwood Press.</h>
  </pair>
  <pair id="12" task="IE" entailment="NO">
    <t>Solara's chief executive visited Nairobi to meet the owners of a wind farm.</t>
    <h>Solara owns a wind farm in Nairobi.</h>
  </pair>
  <pair id="13" task="IE" entailment="YES">
    <t>A fire destroyed the Maple Street warehouse of Corbin &amp; Sons on Sunday.</t>
    <h>A warehouse of Corbin &amp; Sons burned.</h>
  </pair>
  <pair id="14" task="IE" entailment="NO">
    <t>The mayor of Turin praised the orchestra, which had travelled from Vienna for the festival.</t>
    <h>The orchestra is from Turin.</h>
  </pair>
  <pair id="15" task="IE" entailment="YES">
    <t>Students at Eastgate College, in Cork, built a boat that runs on sunlight.</t>
    <h>Eastgate College is located in Cork.</h>
  </pair>
  <pair id="16" task="IE" entailment="NO">
    <t>Pinecrest Bank denied that it had lent money to the failed developer.</t>
    <h>Pinecrest Bank lent money to the developer.</h>
  </pair>
  <pair id="17" task="IE" entailment="YES">
    <t>The drug Veltrix, made by Amber Labs, was approved for treating asthma in adults.</t>
    <h>Amber Labs makes an asthma drug.</h>
  </pair>
  <pair id="18" task="IE" entailment="NO">
    <t>Granite Steel supplies rails to Metro Transit, which has 9,000 employees.</t>
    <h>Granite Steel has 9,000 employees.</h>
  </pair>
  <pair id="19" task="IE" entailment="YES">
    <t>The novel Salt Roads, first printed in 1998, was made into a film by Lantern Studios.</t>
    <h>Lantern Studios made a film.</h>
  </pair>
  <pair id="20" task="IE" entailment="NO">
    <t>The league fined Riverside United after its fans invaded the pitch at Hilltop Rovers.</t>
    <h>Hilltop Rovers was fined by the league.</h>
  </pair>
  <pair id="21" task="IE" entailment="YES">
    <t>Juniper Software hired the former finance director of Delta Mills as its president.</t>
    <h>The president of Juniper Software once worked at Delta Mills.</h>
  </pair>
  <pair id="22" task="IE" entailment="NO">
    <t>Copperline Mining hopes to open a mine in Chile if it can raise the money.</t>
    <h>Copperline Mining operates a mine in Chile.</h>
  </pair>
  <pair id="23" task="IE" entailment="YES">
    <t>The Café Étoile, Montréal's oldest coffee house, is up for sale.</t>
    <h>The Café Étoile is in Montréal.</h>
  </pair>
  <pair id="24" task="IE" entailment="NO">
    <t>The bridge was designed by Arden Partners and built by a firm from Osaka.</t>
    <h>Arden Partners built the bridge.</h>
  </pair>
  <pair id="25" task="IE" entailment="YES">
    <t>Foxglove Games, the Helsinki studio behind Star Harbour, laid off 30 people.</t>
    <h>Foxglove Games is a studio in Helsinki.</h>
  </pair>
  <pair id="26" task="IR" entailment="YES">
    <t>Regular walking lowers blood pressure, a study of 12,000 adults has found.</t>
    <h>Walking lowers blood pressure.</h>
  </pair>
  <pair id="27" task="IR" entailment="NO">
    <t>Coffee prices rose sharply after frost damaged plantations in Brazil.</t>
    <h>Drinking coffee protects the heart.</h>
  </pair>
  <pair id="28" task="IR" entailment="YES">
    <t>Glaciers in the Alps have lost a tenth of their ice in two summers as they melt in record heat.</t>
    <h>Glaciers in the Alps are melting.</h>
  </pair>
  <pair id="29" task="IR" entailment="NO">
    <t>Researchers found no link between mobile phones and brain tumours.</t>
    <h>Mobile phones cause brain tumours.</h>
  </pair>
  <pair id="30" task="IR" entailment="YES">
    <t>Plastic waste in the ocean kills thousands of sea turtles every year.</t>
    <h>Plastic waste kills turtles.</h>
  </pair>
  <pair id="31" task="IR" entailment="NO">
    <t>The city council will debate new cycle lanes at its meeting next month.</t>
    <h>Cycle lanes reduce traffic accidents.</h>
  </pair>
  <pair id="32" task="IR" entailment="YES">
    <t>Physicians report that the new vaccine prevents most severe cases of the illness.</t>
    <h>Doctors say a vaccine prevents severe disease.</h>
  </pair>
  <pair id="33" task="IR" entailment="NO">
    <t>Honey sales have doubled since the farmers' market moved to the town square.</t>
    <h>Pesticides are killing bees.</h>
  </pair>
  <pair id="34" task="IR" entailment="YES">
    <t>Electric buses have cut air pollution along the city's busiest streets.</t>
    <h>Electric buses cut air pollution.</h>
  </pair>
  <pair id="35" task="IR" entailment="NO">
    <t>The museum's new wing displays fossils of dinosaurs found in Argentina.</t>
    <h>An asteroid wiped out the dinosaurs.</h>
  </pair>
  <pair id="36" task="IR" entailment="YES">
    <t>Heavy rain caused floods that closed roads and schools across the valley.</t>
    <h>Floods closed schools.</h>
  </pair>
  <pair id="37" task="IR" entailment="NO">
    <t>Wolves were seen near two villages, but no livestock has been harmed.</t>
    <h>Wolves attack farm animals.</h>
  </pair>
  <pair id="38" task="IR" entailment="YES">
    <t>Tourism earns the islands more than fishing and farming together.</t>
    <h>The islands earn money from tourism.</h>
  </pair>
  <pair id="39" task="IR" entailment="NO">
    <t>The airport plans a third runway to cope with growing freight traffic.</t>
    <h>Aircraft noise harms children's sleep.</h>
  </pair>
  <pair id="40" task="IR" entailment="YES">
    <t>Lack of sleep weakens memory in teenagers, according to the report.</t>
    <h>Lack of sleep weakens memory.</h>
  </pair>
  <pair id="41" task="IR" entailment="NO">
    <t>Solar panels are getting cheaper, although few tenants are allowed to install them.</t>
    <h>Most tenants have solar panels.</h>
  </pair>
  <pair id="42" task="IR" entailment="YES">
    <t>Smugglers hid ivory in a cargo of timber, customs officers said.</t>
    <h>Ivory is smuggled.</h>
  </pair>
  <pair id="43" task="IR" entailment="NO">
    <t>The library extended its opening hours during the examination season.</t>
    <h>Libraries are closing for lack of funds.</h>
  </pair>
  <pair id="44" task="IR" entailment="YES">
    <t>Warmer seas are bleaching coral reefs from Fiji to Kenya.</t>
    <h>Coral reefs are being bleached.</h>
  </pair>
  <pair id="45" task="IR" entailment="NO">
    <t>Sugar was taxed in the eighteenth century to pay for the navy.</t>
    <h>A sugar tax reduces obesity.</h>
  </pair>
  <pair id="46" task="IR" entailment="YES">
    <t>The automobile maker recalled 50,000 vehicles because their brakes could fail.</t>
    <h>Cars were recalled.</h>
  </pair>
  <pair id="47" task="IR" entailment="NO">
    <t>Dams block the migration of salmon to their spawning grounds.</t>
    <h>Salmon block dams.</h>
  </pair>
  <pair id="48" task="IR" entailment="YES">
    <t>Volcanic ash from the eruption grounded flights across northern Europe for six days.</t>
    <h>Volcanic ash grounded flights.</h>
  </pair>
  <pair id="49" task="IR" entailment="NO">
    <t>Chess clubs have opened in forty primary schools since the autumn.</t>
    <h>Playing chess improves mathematics results.</h>
  </pair>
  <pair id="50" task="IR" entailment="NO">
    <t>Some economists doubt that the minimum wage destroys jobs.</t>
    <h>The minimum wage destroys jobs.</h>
  </pair>
  <pair id="51" task="QA" entailment="YES">
    <t>The Danube flows through ten countries before it reaches the Black Sea.</t>
    <h>The Danube flows through ten countries.</h>
  </pair>
  <pair id="52" task="QA" entailment="NO">
    <t>The Rhine rises in Switzerland, and barges carry coal along it to Rotterdam.</t>
    <h>The Rhine rises in Austria.</h>
  </pair>
  <pair id="53" task="QA" entailment="YES">
    <t>The Eiffel Tower was completed in 1889 for the World's Fair in Paris.</t>
    <h>The Eiffel Tower was completed in 1889.</h>
  </pair>
  <pair id="54" task="QA" entailment="NO">
    <t>The lighthouse was built in 1840 and automated in 1987.</t>
    <h>The lighthouse was built in 1987.</h>
  </pair>
  <pair id="55" task="QA" entailment="YES">
    <t>Canberra, the capital of Australia, lies between Sydney and Melbourne.</t>
    <h>Canberra is the capital of Australia.</h>
  </pair>
  <pair id="56" task="QA" entailment="NO">
    <t>Toronto is the largest city in Canada and hosts a film festival every September.</t>
    <h>Toronto is the capital of Canada.</h>
  </pair>
  <pair id="57" task="QA" entailment="YES">
    <t>At sea level, pure water boils at 100 degrees Celsius.</t>
    <h>Water boils at 100 degrees Celsius at sea level.</h>
  </pair>
  <pair id="58" task="QA" entailment="NO">
    <t>The tunnel is 57 kilometres long and took seventeen years to dig.</t>
    <h>The tunnel cost 12 billion francs.</h>
  </pair>
  <pair id="59" task="QA" entailment="YES">
    <t>Mount Kilimanjaro, in Tanzania, is the highest mountain in Africa.</t>
    <h>The highest mountain in Africa is Kilimanjaro.</h>
  </pair>
  <pair id="60" task="QA" entailment="NO">
    <t>Jupiter has dozens of moons, four of which can be seen with binoculars.</t>
    <h>Saturn is the largest planet.</h>
  </pair>
  <pair id="61" task="QA" entailment="YES">
    <t>The yen has been the currency of Japan since 1871.</t>
    <h>The currency of Japan is the yen.</h>
  </pair>
  <pair id="62" task="QA" entailment="NO">
    <t>The marathon starts at the harbour and drew 8,000 runners this year.</t>
    <h>The marathon was first held in 1975.</h>
  </pair>
  <pair id="63" task="QA" entailment="YES">
    <t>An octopus has three hearts, two of which pump blood to its gills.</t>
    <h>An octopus has 3 hearts.</h>
  </pair>
  <pair id="64" task="QA" entailment="NO">
    <t>The stadium holds 45,000 people, and 30,000 came to the final.</t>
    <h>The stadium holds 30,000 people.</h>
  </pair>
  <pair id="65" task="QA" entailment="YES">
    <t>Portuguese is the official language of Brazil, unlike most of its neighbours.</t>
    <h>The official language of Brazil is Portuguese.</h>
  </pair>
  <pair id="66" task="QA" entailment="NO">
    <t>Saffron comes from a crocus and is grown widely in Iran.</t>
    <h>Vanilla comes from Madagascar.</h>
  </pair>
  <pair id="67" task="QA" entailment="YES">
    <t>The Berlin Wall fell in November 1989, after weeks of protests.</t>
    <h>The Berlin Wall fell in 1989.</h>
  </pair>
  <pair id="68" task="QA" entailment="NO">
    <t>The castle changed hands five times and now houses a school of music.</t>
    <h>The castle was destroyed by an earthquake.</h>
  </pair>
  <pair id="69" task="QA" entailment="YES">
    <t>Bats are the only mammals that are capable of true flight.</t>
    <h>Bats can fly.</h>
  </pair>
  <pair id="70" task="QA" entailment="NO">
    <t>Lake Baikal freezes from January to May, when lorries drive across it.</t>
    <h>Lake Baikal is 1,642 metres deep.</h>
  </pair>
  <pair id="71" task="QA" entailment="YES">
    <t>The first modern Olympic Games were held in Athens in 1896.</t>
    <h>The first modern Olympic Games were held in Athens.</h>
  </pair>
  <pair id="72" task="QA" entailment="NO">
    <t>The express leaves Madrid at nine and reaches Seville before noon.</t>
    <h>The express has a dining car.</h>
  </pair>
  <pair id="73" task="QA" entailment="YES">
    <t>Insulin is produced in the pancreas and controls the sugar in the blood.</t>
    <h>The pancreas produces insulin.</h>
  </pair>
  <pair id="74" task="QA" entailment="NO">
    <t>Penguins live in Antarctica, and some species breed as far north as the Galápagos.</t>
    <h>Polar bears live in the Arctic.</h>
  </pair>
  <pair id="75" task="QA" entailment="NO">
    <t>The zoo's oldest tortoise arrived from the Seychelles as an adult.</t>
    <h>The tortoise is 190 years old.</h>
  </pair>
  <pair id="76" task="SUM" entailment="YES">
    <t>Dockers walked out on Monday over pay, leaving twenty ships waiting outside the port.</t>
    <h>Dockers went on strike over pay.</h>
  </pair>
  <pair id="77" task="SUM" entailment="NO">
    <t>Dockers threatened to walk out on Monday unless the port improves its pay offer.</t>
    <h>Dockers walked out on Monday.</h>
  </pair>
  <pair id="78" task="SUM" entailment="YES">
    <t>The central bank raised interest rates by half a point on Thursday to fight inflation.</t>
    <h>The central bank raised interest rates.</h>
  </pair>
  <pair id="79" task="SUM" entailment="NO">
    <t>The central bank left interest rates unchanged on Thursday, despite calls for a rise.</t>
    <h>The central bank raised interest rates on Thursday.</h>
  </pair>
  <pair id="80" task="SUM" entailment="YES">
    <t>Rescuers pulled all eleven miners out alive, three days after the shaft collapsed.</t>
    <h>The miners were rescued.</h>
  </pair>
  <pair id="81" task="SUM" entailment="NO">
    <t>A storm cut power to 200,000 homes along the coast on Tuesday.</t>
    <h>A storm killed two people and cut power to homes inland.</h>
  </pair>
  <pair id="82" task="SUM" entailment="YES">
    <t>Parliament passed the housing bill late on Wednesday by 212 votes to 190.</t>
    <h>Parliament passed the housing bill.</h>
  </pair>
  <pair id="83" task="SUM" entailment="NO">
    <t>The housing bill goes before parliament next week, where it is expected to face strong opposition.</t>
    <h>Parliament rejected the housing bill.</h>
  </pair>
  <pair id="84" task="SUM" entailment="YES">
    <t>The probe landed on the comet after a journey of ten years and sent back its first pictures.</t>
    <h>The probe sent back pictures.</h>
  </pair>
  <pair id="85" task="SUM" entailment="NO">
    <t>Shares in the retailer fell 8% after it warned of weak winter sales.</t>
    <h>The retailer will close 50 shops after weak sales.</h>
  </pair>
  <pair id="86" task="SUM" entailment="YES">
    <t>The court overturned the ban on street markets, saying that the council had exceeded its powers.</t>
    <h>The court overturned a ban.</h>
  </pair>
  <pair id="87" task="SUM" entailment="NO">
    <t>Police arrested three men after the robbery, and a fourth is still being sought.</t>
    <h>Police arrested four men after the robbery.</h>
  </pair>
  <pair id="88" task="SUM" entailment="YES">
    <t>Wildfires forced 4,000 residents to leave their homes in the hills above the city.</t>
    <h>Thousands of residents left their homes because of wildfires.</h>
  </pair>
  <pair id="89" task="SUM" entailment="NO">
    <t>The champion withdrew from the tournament with a wrist injury before her first match.</t>
    <h>The champion lost the final of the tournament.</h>
  </pair>
  <pair id="90" task="SUM" entailment="YES">
    <t>The health ministry confirmed 14 new cases of measles in the capital.</t>
    <h>New cases of measles were confirmed in the capital.</h>
  </pair>
  <pair id="91" task="SUM" entailment="NO">
    <t>Officials stressed that the patient is not a confirmed case of cholera.</t>
    <h>A case of cholera was confirmed.</h>
  </pair>
  <pair id="92" task="SUM" entailment="YES">
    <t>After a week of negotiations that several times came close to breaking down, and a final session that lasted until four in the morning, the two governments agreed to reopen the mountain border crossing, which had been closed to lorries and buses since a dispute over customs duties began two winters ago.</t>
    <h>The two governments agreed to reopen a border crossing.</h>
  </pair>
  <pair id="93" task="SUM" entailment="NO">
    <t>The inquiry heard from engineers, passengers and the operator's managers over a period of nine months, and examined thousands of pages of maintenance records, but its chair said on Friday that the final report on the derailment would not be ready before the spring at the very earliest.</t>
    <h>The inquiry blamed poor maintenance for the derailment.</h>
  </pair>
  <pair id="94" task="SUM" entailment="YES">
    <t>Unemployment fell to 4.1% in June, the lowest rate for a decade.</t>
    <h>Unemployment fell in June.</h>
  </pair>
  <pair id="95" task="SUM" entailment="NO">
    <t>Archaeologists uncovered a Roman mosaic while a car park was being dug.</t>
    <h>Archaeologists found Viking coins in a field.</h>
  </pair>
  <pair id="96" task="SUM" entailment="YES">
    <t>The airline cancelled 300 flights when its booking computers failed.</t>
    <h>A computer failure led the airline to cancel flights.</h>
  </pair>
  <pair id="97" task="SUM" entailment="NO">
    <t>The film won three awards, including best director, at Sunday's ceremony.</t>
    <h>The film was the year's biggest success at the box office.</h>
  </pair>
  <pair id="98" task="SUM" entailment="YES">
    <t>Voters turned down the plan for a new stadium in Sunday's referendum.</t>
    <h>The stadium plan was rejected.</h>
  </pair>
  <pair id="99" task="SUM" entailment="NO">
    <t>The harvest was smaller than last year's because of a dry spring.</t>
    <h>The harvest was larger than last year's.</h>
  </pair>
  <pair id="100" task="SUM" entailment="YES">
    <t>The ferry ran aground in thick fog, but none of its 120 passengers was hurt.</t>
    <h>The ferry ran aground in fog.</h>
  </pair>
</entailment-corpus>
