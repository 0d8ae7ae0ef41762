<flow name="payments">
  <MQInput  name="in" queue="PAYMENTS.IN" domain="XML"/>
  <Guard    name="guard" queue="PAYMENTS.REJECTED" team="treasury"/>
  <MQOutput name="ledger" queue="LEDGER"/>
  <Filter   name="positive" test="Root.XML.Payment.Amount > 0"/>
  <Throw    name="refuse" text="the amount {Root.XML.Payment.Amount} is not positive"/>
  <MQOutput name="pay" queue="PAYMENTS.OUT"/>

  <wire from="in"             to="guard"/>
  <wire from="guard"          to="ledger"/>
  <wire from="ledger"         to="positive"/>
  <wire from="positive.true"  to="pay"/>
  <wire from="positive.false" to="refuse"/>
</flow>
