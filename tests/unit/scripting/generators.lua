-- Each generator turns a seed into a Lua expression that gives a text: a trace of what it did.
-- Errors are traced only as errors, since their wording differs.
local random = math.random

local function pick(choices)
  return choices[random(#choices)]
end

local function repeated(count, make, separator)
  local parts = {}
  for i = 1, count do parts[i] = make() end
  return table.concat(parts, separator)
end

local function traced(body)
  return [[(function()
local trace = {}
local function note(...)
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    local plain = v == nil or type(v) == "number" or type(v) == "boolean"
    trace[#trace + 1] = type(v) == "string" and ("%q"):format(v)
      or v ~= v and "nan" or plain and tostring(v) or type(v)
  end
  return ...
end
local function try(ok, ...) if ok then note(...) else note("error") end end
]] .. body .. '\nreturn table.concat(trace, " ") end)()'
end

-- In a rule, $name is one of that name's rules, and a space is any gap. The first two rules of each
-- name are the ones used at the depth limit. A gap written as ¬ may be nothing.
local grammar = {
  int = { "1", "n", "2", "0x2", "#list", "#$text", "$int¬+¬$int", "($int¬%¬3)", "- $int", "t.a.b.n",
    "list[¬1¬]", "t.a¬.b¬['n']", "t[$key].b.n", "note($int)", "id($int)", "t.a.b:count()", "o:value(2)",
    "(($bool)and $int or $int)", "(t.a.none or $int)", "select(2,¬pair())", "t[swap()].b.n",
    "t.a[swap() and 'b'].n", "spy.x.y.n", "(o¬+¬nil)", "(o¬+¬t.a.none)", "2e+0¬//¬1", "id{¬n¬=¬$int¬}.n",
    "math.max($int,¬$int)", "({¬[$key]¬=¬1;¬n¬=¬$int,¬}).n", "({¬$int,¬k¬=¬2¬})[1]" },
  key = { "'a'", "k", " [[a]]", "'\\97'", "note'a'", "(pair())" },
  text = { "'x'", "s", '"a\\"--"', "[==[]]\ny]==]", "'p\\\nq'", "'\\z\n\tr'", "t.a.s", "t.a.s:upper()",
    "($text .. $text)", "note($text)", "o:name()" },
  any = { "nil", "t.a.none", "$int", "$text", "$table", "none()", "pair()", "..." },
  table = { "t", "o", "t.a.b", "{}", "{¬b¬=¬$any,¬$any¬}", "{¬[ $key ]¬=¬$any¬}", "function() return $int end" },
  bool = { "true", "t.a.flag", "t.a.none", "$int¬<¬$int", "$int¬>=¬$int", "$text¬<=¬$text", "$text¬>¬$text",
    "$any¬==¬$any", "$any¬~=¬$any", "not($bool)", "($bool)and($bool)", "$bool or $bool", "o¬<¬o", "1¬>¬o",
    "o¬==¬twin", "$int¬<¬$int¬==¬true" },
  statement = { "note($any,¬$bool)", "n¬=¬$int", "t.a.b.n¬=¬$int", "t.a.b.n¬=¬list[1]", "t[$key].s¬=¬t.a.s",
    "list[1],¬t.a.b.n¬=¬t.a.b.n,¬list[1]", "local n <const> =¬$int note(n) local n¬=¬n", "spy.x.z¬=¬spy.x.y",
    "local b¬=¬n¬==¬1 (note)(b)", ";(t).a.b.n¬=¬$int", "if $bool then $block elseif $bool then $block else $block end",
    "for i¬=¬1,¬$int¬%¬1¬+¬2 do note(list[i]) $block end", "for i,¬v in ipairs{¬$int¬} do note(i¬==¬v) end",
    "repeat local done¬=¬o $block until done.n", "while $bool do $block break end",
    "do goto skip note(0) ::skip:: end", "function t.a.b:twice(x) return self.n¬*¬x end note(t.a.b:twice(2))",
    "local function f(a,¬...) return(a).n,¬$any end note(f(o,¬1))", "try(pcall(function(...) return t.no.b.c end))",
    "try(pcall(function(...) return $any¬<¬$int end))" },
  block = { "", ";", "$statement", "$statement $statement", "$statement $statement" },
}

local function expand(name, depth)
  local rules = grammar[name]
  local rule = depth > 4 and rules[random(2)] or pick(rules)
  rule = rule:gsub(" ", function() return pick { " ", " ", " ", "\n", "\r\n", " --c\n", " --[[\n]]" } end)
  rule = rule:gsub("¬", function() return pick { "", " " } end)
  return (rule:gsub("%$(%l+)", function(part) return expand(part, depth + 1) end))
end

local surroundings = [[
local n, s, k, list = 3, "m", "a", { 4, 5, 6 }
local function branch(m)
  return { s = "w", flag = false, b = { n = m, count = function(self) return self.n end } }
end
local t = { a = branch(7) }
local function swap() t.a = branch(#trace) return "a" end
local function id(...) return ... end
local function pair() return "a", 9 end
local function none() end
local class = { value = function(_, x) return x end, name = function() return "o" end }
local meta = { __index = class, __add = function() return 8 end, __lt = function() return note(1) end,
  __eq = function() return note("eq") end }
local o, twin = setmetatable({ n = 1 }, meta), setmetatable({}, meta)
local spy = setmetatable({}, { __newindex = function(_, key) note(key) end,
  __index = function(self, key) return note(key) == "n" and 1 or self end })
]]

local generators = {}

-- A node that is stored in a table makes the rewriter suspect every value.
function generators.program(seed)
  math.randomseed(seed)
  local suspicion = seed % 4 > 0 and "t.root = Root if Local then Local.T = {} end " or ""
  local statements = repeated(12, function() return expand("statement", 0) end, "\n")
  return traced(surroundings .. suspicion .. ";(function(...) " .. statements .. " end)(1, 2)")
end

local pieces = { "a", "b", "ab", ".", "%a", "%D", "%s", "%w", "%p", "%u", "%x", "%z", "%.", "%", "[ab]", "[^a]",
  "[a-c]", "[%d_]", "[]]", "[^]]", "[a-]", "[%]a]", "[", "]", "*", "*", "+", "-", "?", "(", ")", "(.)", "(a*)",
  "()", "^", "$", "%b()", "%b", "%f[%w]", "%f", "%1", "%2", "%0", "\0", " " }

function generators.patterns(seed)
  math.randomseed(seed)
  return traced(repeated(40, function()
    local subject = repeated(random(0, 9), function()
      return pick { "a", "a", "b", "c", "B", "1", " ", "(", ")", "]", ".", "-", "^", "\0" }
    end)
    local pattern = repeated(random(0, 5), function() return pick(pieces) end)
    local start = random(-4, 6)
    local replacement = pick { '"<%0>"', '"%1%%"', '"%2"', '"%"', "{ a = 1, b = true }", "note" }
    return ([[do local s, p, at = %q, %q, %d
try(pcall(string.find, s, p)) try(pcall(string.find, s, p, at, true)) try(pcall(string.match, s, p, at))
try(pcall(string.gsub, s, p, %s)) try(pcall(string.gsub, s, p, "_", at))
try(pcall(function() for a, b in s:gmatch(p, at) do note(a, b) end end)) end]])
      :format(subject, pattern, start, replacement)
  end, "\n"))
end

function generators.tables(seed)
  math.randomseed(seed)
  local calls = { "insert, t, N", "insert, t, N, N", "remove, t", "remove, t, N", "move, t, N, N, N",
    "move, t, N, N, N, {}", "concat, t, ','", "concat, t, ',', N, N", "unpack, t, N, N", "sort, t" }
  return traced(repeated(40, function()
    local items = repeated(random(0, 5), function() return random(9) end, ",")
    local call = pick(calls):gsub("N", function() return random(-1, 6) end)
    return ("do local t = {%s} try(pcall(table.%s)) note(table.unpack(t, -1, 9)) end"):format(items, call)
  end, "\n"))
end

return generators
