<!-- Adds the customer's record to each order, and flags the large ones for review. -->
<flow name="enrich">
  <MQInput  name="orders" queue="ORDERS.IN" domain="XML"/>
  <MQGet    name="lookup" queue="CUSTOMERS" location="Root.XML.A.Data" dataType="String"
            selectByCorrelId="true"/>
  <Route    name="size">
    <when terminal="large" test="Root.XML.A.Total > 1000"/>
  </Route>
  <Compute  name="flag">Root.XML.A.Review = "yes"</Compute>
  <MQOutput name="done"    queue="ORDERS.OUT"/>
  <MQOutput name="unknown" queue="ORDERS.UNKNOWN"/>

  <wire from="orders"           to="lookup"/>
  <wire from="lookup.out"       to="size"/>
  <wire from="lookup.nomessage" to="unknown"/>
  <wire from="size.large"       to="flag"/>
  <wire from="size.default"     to="done"/>
  <wire from="flag"             to="done"/>
</flow>
