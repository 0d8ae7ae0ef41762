<flow name="order">
  <MQInput  name="in" queue="ORDERS.IN" domain="XML"/>
  <Split    name="lines" path="Root.XML.Order.Line"/>
  <Compute  name="label">
    Root.Properties.order = Root.MQMD.MsgId
    Root.Properties.lines = Local.Split.Count
  </Compute>
  <MQOutput name="line" queue="LINES"/>

  <wire from="in"    to="lines"/>
  <wire from="lines" to="label"/>
  <wire from="label" to="line"/>
</flow>
