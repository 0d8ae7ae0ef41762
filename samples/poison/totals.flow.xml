<!-- Works out each line's total. It has no error handling of its own. -->
<flow name="totals">
  <MQInput  name="lines" queue="LINES.IN" domain="XML"/>
  <Compute  name="total" script="total.lua"/>
  <MQOutput name="done"  queue="LINES.OUT"/>

  <wire from="lines" to="total"/>
  <wire from="total" to="done"/>
</flow>
