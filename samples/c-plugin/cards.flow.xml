<!-- Luhn is defined by luhn.c, once that is built into nodes/. -->
<flow name="cards">
  <MQInput  name="payments" queue="PAYMENTS.IN" domain="XML"/>
  <Luhn     name="card"     number="Root.XML.Payment.Card"/>
  <MQOutput name="accepted" queue="PAYMENTS.ACCEPTED"/>
  <MQOutput name="mistyped" queue="PAYMENTS.MISTYPED"/>

  <wire from="payments"     to="card"/>
  <wire from="card.valid"   to="accepted"/>
  <wire from="card.invalid" to="mistyped"/>
</flow>
