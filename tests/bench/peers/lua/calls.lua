-- Small functions and methods, whose arguments could be anything.
local Tariff = {}
Tariff.__index = Tariff

function Tariff.new(base, step)
  return setmetatable({base = base, step = step}, Tariff)
end

function Tariff:price(weight)
  if weight <= self.step then return self.base end
  return self.base + (weight - self.step) * 3
end

local function clamp(value, least, most)
  if value < least then return least end
  if value > most then return most end
  return value
end

local tariffs = {Tariff.new(400, 20), Tariff.new(650, 50), Tariff.new(900, 100)}
local total = 0
for parcel = 1, 2000000 do
  total = total + clamp(tariffs[parcel % 3 + 1]:price(parcel % 170), 450, 1000)
end
return total
