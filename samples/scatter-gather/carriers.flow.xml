<flow name="carriers">
  <Carrier name="road" queue="ROAD" rate="2" heaviest="1000"/>
  <Carrier name="air"  queue="AIR"  rate="9" heaviest="30"/>
</flow>
