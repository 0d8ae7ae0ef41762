<flow name="pass-through">
  <MQInput  name="in"  queue="IN"/>
  <MQOutput name="out" queue="OUT"/>

  <wire from="in" to="out"/>
</flow>
