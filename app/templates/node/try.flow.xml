<flow name="try">
  <MQInput name="in" queue="TRY.IN" domain="XML"/>
  <Example name="note" location="Root.XML.Order.Note"/>
  <MQOutput name="out" queue="TRY.OUT"/>

  <wire from="in"   to="note"/>
  <wire from="note" to="out"/>
</flow>
