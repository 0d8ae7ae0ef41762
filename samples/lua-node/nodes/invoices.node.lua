return {
  name = "TestInvoices",
  help = "Makes numbered invoices, each once. Every third is exempt from tax.",
  properties = {count = {type = "integer", default = 10, help = "How many to make."}},
  receive = function(node, last)
    local number = (last or 0) + 1
    if number > node.count then return false end
    Root.XML = {Invoice = {["@exempt"] = number % 3 == 0, Net = decimal("19.99") * number}}
    return number
  end,
}
