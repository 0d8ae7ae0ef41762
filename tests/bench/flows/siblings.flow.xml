<flow name="siblings" scriptTimeLimit="60s" scriptMemoryLimit="2GiB">
  <MQInput name="in" queue="IN" domain="${DOMAIN}"/>
  <Compute name="visit">
    local parent, name
    if Config.DOMAIN == "XML" then
      parent, name = Root.XML.Batch:node(), "Line"
    elseif Config.DOMAIN == "JSON" then
      parent, name = Root.JSON:node(), "Line"
    else
      parent, name = Root.CSV:node(), "Row"
    end
    local count, total = parent[name]:count(), 0
    for line in parent[name]:each() do
      total = total + line.Qty
    end
    for position = 1, count do
      total = total + parent[name][position].Qty
    end
    for position = 1, count do
      parent[name]:append().Qty = position
    end
    Root.BLOB = parent[name]:count() .. " " .. total
  </Compute>
  <MQOutput name="out" queue="OUT"/>

  <wire from="in"    to="visit"/>
  <wire from="visit" to="out"/>
</flow>
