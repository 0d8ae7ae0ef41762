/* The limits on a run's time and memory. Reaching one ends the run; pcall cannot catch it. */
#ifndef WEIR_SCRIPTING_BUDGET_H
#define WEIR_SCRIPTING_BUDGET_H

#include "machine/machine.h"

/* Lua's allocator, with the machine as its data. */
void *budget_allocate(void *data, void *block, size_t old_size, size_t new_size);

/* Set on a run that is overdue or has ended, so that it cannot take another step. */
void budget_hook(lua_State *L, lua_Debug *event);

/* Starts to count for the machine's run, and stops. */
void budget_open(machine *self, lua_State *L);
void budget_close(machine *self, lua_State *L);

/* Around work that is not the run's own. The first gives the time left, for the second. */
int64_t budget_pause(lua_State *L);
void budget_resume(lua_State *L, int64_t time_left);

_Noreturn void budget_end_overdue(lua_State *L);

/* For loops in C, where no hook runs. */
static inline void budget_check_time(lua_State *L) {
    if (watch_is_overdue(&machine_of(L)->watch)) {
        budget_end_overdue(L);
    }
}

/* After each edit to the message. */
void budget_check_edits(lua_State *L);

/* Sets the machine's failure after Lua has run out of memory. */
void budget_explain_memory(machine *self);

/* Between runs: gives back the memory of one that used much. */
void budget_tidy(machine *self);

#endif
