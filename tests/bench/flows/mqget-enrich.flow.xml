<flow name="mqget-enrich">
  <MQInput  name="in"     queue="IN" domain="XML"/>
  <MQGet    name="lookup" queue="SIDE" location="Root.XML.Order.Data" dataType="String"
            selectByCorrelId="true"/>
  <MQOutput name="out"    queue="OUT"/>
  <MQOutput name="other"  queue="OTHER"/>

  <wire from="in"               to="lookup"/>
  <wire from="lookup.out"       to="out"/>
  <wire from="lookup.nomessage" to="other"/>
</flow>
