<flow name="convert">
  <MQInput name="orders" queue="ORDERS.XML" domain="XML"/>

  <Compute name="whole">Root.JSON = Root.XML</Compute>
  <MQOutput name="archive" queue="ORDERS.ARCHIVE"/>

  <Compute name="mapped">
    local order = InputRoot.XML.Order
    Root.JSON = {id = order["@id"], rush = order.Rush == true, lines = {}}
    for line in order.Line:each() do
      Root.JSON.lines:append({sku = line.Sku, quantity = line.Qty + 0, price = line.Price + 0})
    end
  </Compute>
  <MQOutput name="shop" queue="ORDERS.JSON"/>

  <wire from="orders" to="whole"/>
  <wire from="whole"  to="archive"/>
  <wire from="orders" to="mapped"/>
  <wire from="mapped" to="shop"/>
</flow>
