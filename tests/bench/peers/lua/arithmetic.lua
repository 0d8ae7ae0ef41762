-- Check digits, by Luhn's rule.
local valid = 0
for account = 100000000, 100400000 do
  local rest, sum, doubled = account, 0, false
  while rest > 0 do
    local digit = rest % 10
    if doubled then
      digit = digit * 2
      if digit > 9 then digit = digit - 9 end
    end
    sum, rest, doubled = sum + digit, rest // 10, not doubled
  end
  if sum % 10 == 0 then valid = valid + 1 end
end
return valid
