return {
  name = "Total",
  help = "What the Compute node of xml-transform.flow.xml does, as a node type.",
  properties = {
    orderType = {required = true, help = "The orders to add up."},
    channel = {default = "priority", help = "Where those are sent."},
  },
  process = function(node)
    local order = Root.XML.Order
    if order.Header.OrderType == node.orderType then
      local total = 0
      for line in order.Lines.Line:each() do
        total = total + line.Qty * line.Price
      end
      order.Header.Total = total
      order.Header.Channel = node.channel
    end
  end,
}
