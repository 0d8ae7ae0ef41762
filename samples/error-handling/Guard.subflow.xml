<!-- Whatever fails beyond `out` is undone, and the message goes to `queue` with the reason. -->
<subflow>
  <property name="queue" help="Where rejected messages go."/>
  <property name="team" default="support" help="Who should look at them."/>

  <Input/>
  <TryCatch name="try"/>
  <Compute name="explain">
    Root.Properties.team = Config.team
    Root.Properties.reason = Error.Text
  </Compute>
  <MQOutput name="reject" queue="${queue}"/>
  <Output/>

  <wire from="in"        to="try"/>
  <wire from="try.try"   to="out"/>
  <wire from="try.catch" to="explain"/>
  <wire from="explain"   to="reject"/>
</subflow>
