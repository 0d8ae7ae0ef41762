<!-- Answers price requests. The reply gets what is left of the request's Expiry. -->
<flow name="answer">
  <MQInput name="requests" queue="PRICE.REQUESTS" domain="XML"/>
  <Compute name="price">
    local prices = {BOLT = "0.40", NUT = "0.15"}
    Root.BLOB = prices[Root.XML.Item.Sku] or "unknown"
  </Compute>
  <MQReply name="reply"/>

  <wire from="requests" to="price"/>
  <wire from="price"    to="reply"/>
</flow>
