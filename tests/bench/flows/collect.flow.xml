<flow name="collect">
  <MQInput  name="in" queue="IN" domain="XML"/>
  <Collect  name="pairs" key="Root.XML.P.K" count="2"/>
  <MQOutput name="out" queue="OUT"/>

  <wire from="in"            to="pairs"/>
  <wire from="pairs"         to="out"/>
  <wire from="pairs.timeout" to="out"/>
</flow>
