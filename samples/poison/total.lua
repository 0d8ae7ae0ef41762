local line = Root.XML.Line
line.Total = line.Qty * (line.Price or Config.DEFAULT_PRICE)
