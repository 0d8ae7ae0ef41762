<flow name="pricing">
  <MQInput  name="in" queue="LINES" domain="XML"/>
  <Compute  name="price">Root.XML.Line.Total = Root.XML.Line.Qty * Root.XML.Line.Price</Compute>
  <Collect  name="order" key="Root.Properties.order" count="Root.Properties.lines" timeout="10m"
            root="Priced"/>
  <MQOutput name="done"       queue="ORDERS.OUT"/>
  <MQOutput name="incomplete" queue="ORDERS.INCOMPLETE"/>

  <wire from="in"            to="price"/>
  <wire from="price"         to="order"/>
  <wire from="order"         to="done"/>
  <wire from="order.timeout" to="incomplete"/>
</flow>
