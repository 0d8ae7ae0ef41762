/* Weir's errors as Lua's, and back. Scripts see an error as text; its code waits in the machine. */
#ifndef WEIR_SCRIPTING_FAILURES_H
#define WEIR_SCRIPTING_FAILURES_H

#include "machine/machine.h"

/* Raises the machine's failure. pcall can catch it. */
_Noreturn void script_raise(lua_State *L);
_Noreturn void script_fail(lua_State *L, const char *format, ...) WEIR_PRINTF(2, 3);

/* For a call that was given script_failure(L). */
static inline void script_check(lua_State *L, bool succeeded) {
    if (!succeeded) {
        script_raise(L);
    }
}

/* Ends the run with the machine's failure, whatever the script does. */
_Noreturn void script_end(lua_State *L);

/* Finds the innermost Lua function, with its source and current line. */
bool script_find_line(lua_State *L, lua_Debug *frame);

/* Lua's message handler for a run. It leaves the run's error in the machine. */
int script_handle_error(lua_State *L);

#endif
