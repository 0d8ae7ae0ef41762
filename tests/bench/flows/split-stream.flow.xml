<flow name="split-stream">
  <MQInput  name="in"    queue="IN" domain="${DOMAIN}"/>
  <Split    name="split" path="${PARTS}" stream="true"/>
  <Filter   name="last"  test="Local.Split.Last"/>
  <Discard  name="drop"/>
  <Compute  name="count">Root.BLOB = Local.Split.Count</Compute>
  <MQOutput name="out"   queue="OUT"/>

  <wire from="in"         to="split"/>
  <wire from="split"      to="last"/>
  <wire from="last.false" to="drop"/>
  <wire from="last.true"  to="count"/>
  <wire from="count"      to="out"/>
</flow>
