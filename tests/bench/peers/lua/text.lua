-- Formatting, matching and joining strings.
local length = 0
for number = 1, 100000 do
  local reference = string.format("INV-%06d/%s", number, number % 2 == 0 and "gb" or "de")
  local kind, digits, country = reference:match("^(%u+)%-(%d+)/(%a+)$")
  local parts = {kind:lower(), digits:gsub("^0+", ""), country:upper(), reference:sub(-2)}
  if country == "gb" and reference:find("/", 1, true) then
    length = length + #table.concat(parts, ";")
  end
end
return length
