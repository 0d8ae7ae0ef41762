<!-- Asks for each item's price. The request lives exactly as long as the flow waits. -->
<flow name="ask">
  <MQInput  name="items"  queue="ITEMS.IN" domain="XML"/>
  <MQOutput name="ask"    queue="PRICE.REQUESTS" request="true" replyToQueue="PRICE.REPLIES"
            expiry="${TIMEOUT:-2s}"/>
  <MQGet    name="answer" queue="PRICE.REPLIES" correlId="{Root.MQMD.MsgId}" wait="${TIMEOUT:-2s}"
            location="Root.XML.Item.Price" dataType="String"/>
  <MQOutput name="priced" queue="ITEMS.PRICED"/>
  <MQOutput name="late"   queue="ITEMS.UNPRICED"/>

  <wire from="items"            to="ask"/>
  <wire from="ask"              to="answer"/>
  <wire from="answer.out"       to="priced"/>
  <wire from="answer.nomessage" to="late"/>
</flow>
