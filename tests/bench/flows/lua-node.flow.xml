<flow name="lua-node">
  <MQInput name="in" queue="IN" domain="XML"/>
  <Total name="total" orderType="EXPRESS"/>
  <MQOutput name="out" queue="OUT"/>

  <wire from="in"    to="total"/>
  <wire from="total" to="out"/>
</flow>
