std = "lua54"
globals = {"Root", "Local", "Environment"}
read_globals = {
  "InputRoot", "Error", "Config", "MQ", "weir", "propagate", "decimal", "round", "null", "object",
}
