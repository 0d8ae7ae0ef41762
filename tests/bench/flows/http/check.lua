-- For wrk: repeats a request, and counts the wrong replies.
-- Arguments: METHOD REQUEST-FILE STATUS [REPLY-FILE]
-- luacheck: globals wrk setup init response done wrong

local threads = {}
local expected, expected_status

local function read(path)
  return assert(io.open(path, "rb")):read("*a")
end

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  wrk.method = arguments[1]
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = read(arguments[2])
  expected_status = tonumber(arguments[3])
  expected = arguments[4] and read(arguments[4])
  wrong = 0
end

function response(status, _, body)
  if status ~= expected_status or (expected and body ~= expected) then
    wrong = wrong + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  local faults = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do
    faults = faults + thread:get("wrong")
  end
  print(string.format("%d %d %d %d %d", summary.requests, faults, summary.duration,
                      latency:percentile(50), latency:percentile(99)))
end
