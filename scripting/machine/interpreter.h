/* Runs programs on a machine. */
#ifndef WEIR_SCRIPTING_INTERPRETER_H
#define WEIR_SCRIPTING_INTERPRETER_H

#include "machine/machine.h"

/* The options and the watchdog are borrowed. */
weir_interpreter *interpreter_new(const weir_lua_options *options, watchdog *timer,
                                  weir_error *error);

#endif
