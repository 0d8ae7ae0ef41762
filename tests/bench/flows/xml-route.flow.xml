<flow name="xml-route">
  <MQInput name="in" queue="IN" domain="XML"/>
  <Route name="kind">
    <when terminal="express" test="Root.XML.Order.Header.OrderType == 'EXPRESS'"/>
  </Route>
  <MQOutput name="out"   queue="OUT"/>
  <MQOutput name="other" queue="OTHER"/>

  <wire from="in"           to="kind"/>
  <wire from="kind.express" to="out"/>
  <wire from="kind.default" to="other"/>
</flow>
