<!-- Asks a program for each item's price, and adds its reply to the item. -->
<flow name="ask">
  <MQInput  name="items"  queue="ITEMS.IN" domain="XML"/>
  <MQOutput name="ask"    queue="PRICE.REQUESTS" request="true" replyToQueue="PRICE.REPLIES"/>
  <MQGet    name="answer" queue="PRICE.REPLIES" correlId="{Root.MQMD.MsgId}" wait="30s"
            location="Root.XML.Item.Price" dataType="String"/>
  <MQOutput name="priced" queue="ITEMS.PRICED"/>
  <MQOutput name="late"   queue="ITEMS.UNPRICED"/>

  <wire from="items"            to="ask"/>
  <wire from="ask"              to="answer"/>
  <wire from="answer.out"       to="priced"/>
  <wire from="answer.nomessage" to="late"/>
</flow>
