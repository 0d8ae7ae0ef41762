-- Parsing lines and posting them under pcall, with money as objects that have operators.
local Money = {}
Money.__index = Money

local function money(cents) return setmetatable({cents = cents}, Money) end

Money.__add = function(first, second) return money(first.cents + second.cents) end
Money.__lt = function(first, second) return first.cents < second.cents end
Money.__tostring = function(self) return ("%d.%02d"):format(self.cents // 100, self.cents % 100) end

local balances, limit = {}, money(90000)

local function post(account, amount)
  if account == 13 then error("the account is closed") end
  if limit < amount then return false end
  balances[account] = (balances[account] or money(0)) + amount
  return true
end

local posted = 0
for number = 1, 100000 do
  local line = number % 50 .. ";" .. number * 7919 % 100000
  local account, cents = line:match("^(%d+);(%d+)$")
  local succeeded, accepted = pcall(post, tonumber(account), money(tonumber(cents)))
  if succeeded and accepted then posted = posted + 1 end
end
return posted .. " " .. tostring(balances[7])
