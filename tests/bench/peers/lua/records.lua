-- Building, grouping and sorting tables.
local regions = {"north", "south", "east", "west", "centre"}
local best = 0
for round = 1, 40 do
  local sales, totals = {}, {}
  for number = 1, 4000 do
    sales[#sales + 1] = {region = regions[number % 5 + 1], amount = (number * 7919 + round) % 10007}
  end
  for _, sale in ipairs(sales) do
    if sale.region ~= "centre" and sale.amount >= 100 then
      totals[sale.region] = (totals[sale.region] or 0) + sale.amount
    end
  end
  table.sort(sales, function(first, second) return first.amount > second.amount end)
  best = best + sales[1].amount + totals.north
end
return best
