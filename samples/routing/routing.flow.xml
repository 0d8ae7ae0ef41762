<!-- Sends each payment to the queue for its kind. -->
<flow name="routing">
  <MQInput name="payments" queue="PAYMENTS.IN" domain="XML"/>
  <Filter  name="real" test="Root.XML.Payment['@test'] ~= true"/>
  <Route   name="kind">
    <when terminal="review" test="Root.XML.Payment.Amount >= ${REVIEW_FROM:-10000}"/>
    <when terminal="refund"><![CDATA[ Root.XML.Payment.Amount < 0 ]]></when>
  </Route>
  <MQOutput name="review"  queue="PAYMENTS.REVIEW"/>
  <MQOutput name="refunds" queue="PAYMENTS.REFUND"/>
  <MQOutput name="settle"  queue="PAYMENTS.{Root.XML.Payment.Amount['@currency']}"/>

  <wire from="payments"     to="real"/>
  <wire from="real.true"    to="kind"/>
  <wire from="kind.review"  to="review"/>
  <wire from="kind.refund"  to="refunds"/>
  <wire from="kind.default" to="settle"/>
</flow>
