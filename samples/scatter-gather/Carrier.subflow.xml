<!-- Stands in for a carrier's service. It ignores parcels that are too heavy for it. -->
<subflow>
  <property name="queue"/>
  <property name="rate"/>
  <property name="heaviest"/>

  <MQInput name="requests" queue="${queue}" domain="XML"/>
  <Compute name="price">
    local weight = Root.XML.Parcel.Kg
    if weight > tonumber(Config.heaviest) then return false end
    Root.XML = { Price = weight * tonumber(Config.rate) }
  </Compute>
  <MQReply name="answer"/>

  <wire from="requests" to="price"/>
  <wire from="price"    to="answer"/>
</subflow>
