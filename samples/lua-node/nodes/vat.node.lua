return {
  name = "Vat",
  help = "Adds value added tax to an invoice.",
  terminals = {out = "The invoice with its tax.", exempt = "An invoice that bears none."},
  properties = {
    rate = {type = "number", required = true, help = "The tax as a fraction, such as 0.19."},
    places = {type = "integer", default = 2, help = "The decimal places to round to."},
  },
  process = function(node)
    local invoice = Root.XML.Invoice
    if invoice["@exempt"] == true then return "exempt" end
    invoice.Vat = round(invoice.Net * node.rate, node.places)
  end,
}
