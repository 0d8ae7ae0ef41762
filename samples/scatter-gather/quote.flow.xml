<flow name="quote">
  <MQInput   name="in" queue="QUOTES.IN" domain="XML"/>
  <MQInput   name="replies" queue="QUOTES.REPLIES" domain="XML"/>
  <Aggregate name="gather" timeout="2s"/>
  <MQOutput  name="road" queue="ROAD" request="true" replyToQueue="QUOTES.REPLIES"/>
  <MQOutput  name="air"  queue="AIR"  request="true" replyToQueue="QUOTES.REPLIES"/>
  <Compute   name="offer">
    Root.XML.Parcel.Road = Local.Replies.road.Price
    Root.XML.Parcel.Air = Local.Replies.air.Price
    Root.XML.Parcel.Quotes = Local.Aggregate.Received
  </Compute>
  <MQOutput  name="done" queue="QUOTES.OUT"/>
  <Discard   name="late"/>

  <wire from="in"             to="gather"/>
  <wire from="gather.request" to="road"/>
  <wire from="gather.request" to="air"/>
  <wire from="replies"        to="gather.reply"/>
  <wire from="gather.out"     to="offer"/>
  <wire from="gather.timeout" to="offer"/>
  <wire from="gather.unknown" to="late"/>
  <wire from="offer"          to="done"/>
</flow>
