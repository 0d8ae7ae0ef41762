<!-- A project needs a flow. This one is never sent anything. -->
<flow name="idle">
  <MQInput name="in" queue="IDLE"/>
  <Discard name="end"/>
  <wire from="in" to="end"/>
</flow>
