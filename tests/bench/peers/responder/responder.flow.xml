<flow name="responder">
  <MQInput name="in" queue="REQUESTS"/>
  <MQReply name="reply"/>

  <wire from="in" to="reply"/>
</flow>
