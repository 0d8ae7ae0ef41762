<!-- Adds up each order, and sends large ones for review. -->
<flow name="orders">
  <MQInput name="orders" queue="ORDERS.IN" domain="XML"/>
  <Compute name="total">
    local order = Root.XML.Order
    order.Total = order.Qty * order.Price
  </Compute>
  <Filter   name="large"  test="Root.XML.Order.Total > 1000"/>
  <MQOutput name="review" queue="ORDERS.REVIEW"/>
  <MQOutput name="done"   queue="ORDERS.OUT"/>

  <wire from="orders"      to="total"/>
  <wire from="total"       to="large"/>
  <wire from="large.true"  to="review"/>
  <wire from="large.false" to="done"/>
</flow>
