-- Splitting, counting and ranking words, and the edit distance between them.
local min = math.min

local function split(line)
  local words = {}
  for word in line:gmatch("%a+") do table.insert(words, word:lower()) end
  return words
end

local function distance(first, second)
  local above = {}
  for column = 0, #second do above[column] = column end
  for row = 1, #first do
    local current = {[0] = row}
    for column = 1, #second do
      local change = first:byte(row) == second:byte(column) and 0 or 1
      current[column] = min(above[column] + 1, current[column - 1] + 1, above[column - 1] + change)
    end
    above = current
  end
  return above[#second]
end

local syllables = {"Ka", "ri", "mon", "te", "lu", "Sha", "vin", "o", "pre", "dal", "ne"}
local counts = {}
for number = 1, 30000 do
  local line = ("%s%s%s, %s-%s."):format(syllables[number % 11 + 1], syllables[number % 7 + 1],
    syllables[number % 9 + 2], syllables[number % 5 + 3], syllables[number % 3 + 1])
  for _, word in ipairs(split(line)) do counts[word] = (counts[word] or 0) + 1 end
end

local ranking = {}
for word, count in pairs(counts) do ranking[#ranking + 1] = {word = word, count = count} end
table.sort(ranking, function(first, second)
  if first.count ~= second.count then return first.count > second.count end
  return first.word < second.word
end)

local total = 0
for place, entry in ipairs(ranking) do
  for other = 1, 12 do total = total + place * distance(entry.word, ranking[other * 50].word) end
end
return total
