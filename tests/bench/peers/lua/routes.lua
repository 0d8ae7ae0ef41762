-- Shortest routes over a grid, with a binary heap: mostly comparisons and computed keys.
local Heap = {}
Heap.__index = Heap

function Heap.new()
  return setmetatable({items = {}, size = 0}, Heap)
end

function Heap:push(item)
  local items, at = self.items, self.size + 1
  self.size = at
  while at > 1 and items[at // 2].cost > item.cost do
    items[at] = items[at // 2]
    at = at // 2
  end
  items[at] = item
end

function Heap:pop()
  local items, top, last = self.items, self.items[1], self.items[self.size]
  items[self.size] = nil
  self.size = self.size - 1
  local at, child = 1, 2
  while child <= self.size do
    if child < self.size and items[child + 1].cost < items[child].cost then child = child + 1 end
    if last.cost <= items[child].cost then break end
    items[at] = items[child]
    at, child = child, child * 2
  end
  if self.size > 0 then items[at] = last end
  return top
end

local function grid(side)
  local roads = {}
  for town = 1, side * side do
    roads[town] = {}
    for _, other in ipairs({town - side, town - 1, town + 1, town + side}) do
      if other >= 1 and other <= side * side then
        table.insert(roads[town], {to = other, length = (town * 31 + other * 17) % 23 + 1})
      end
    end
  end
  return roads
end

local function distances(roads, start)
  local best, open = {[start] = 0}, Heap.new()
  open:push({town = start, cost = 0})
  while open.size ~= 0 do
    local nearest = open:pop()
    for _, road in ipairs(roads[nearest.town]) do
      local cost = nearest.cost + road.length
      if cost < (best[road.to] or math.huge) then
        best[road.to] = cost
        open:push({town = road.to, cost = cost})
      end
    end
  end
  return best
end

local roads, total = grid(60), 0
for start = 1, 25 do
  total = total + distances(roads, start * 100)[#roads]
end
return total
