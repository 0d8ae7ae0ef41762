#include "machine/budget.h"

#include "machine/failures.h"

#include <inttypes.h>
#include <malloc.h>

enum {
    MEBIBYTE = 1024 * 1024,
    GARBAGE_KEPT = MEBIBYTE,
    WORTH_TRIMMING = 32 * MEBIBYTE,
};

void *budget_allocate(void *data, void *block, size_t old_size, size_t new_size) {
    machine *self = data;
    size_t held = block ? old_size : 0;
    if (new_size == 0) {
        if (!block) {
            return NULL;
        }
        if (watch_is_overdue(&self->watch)) {
            watch_wait_for_hook(&self->watch);
        }
        blocks_give_back(&self->blocks, block, old_size);
        self->memory -= held;
        return NULL;
    }
    size_t total = self->memory - held + new_size;
    if (new_size > held && (total > self->memory_ceiling || total < new_size)) {
        self->memory_refused = true;
        return NULL;
    }
    void *moved = block ? blocks_resize(&self->blocks, block, old_size, new_size)
                        : blocks_take(&self->blocks, new_size);
    if (moved) {
        self->memory = total;
    }
    return moved;
}

void budget_hook(lua_State *L, lua_Debug *event) {
    (void)event;
    if (machine_of(L)->run->ended) {
        script_end(L);
    }
    budget_end_overdue(L);
}

void budget_end_overdue(lua_State *L) {
    weir_error_set(script_failure(L), WEIR_ERROR_LIMIT,
                   "the script ran for longer than its time limit of %" PRId64 "ms",
                   machine_of(L)->run->time_limit);
    script_end(L);
}

void budget_open(machine *self, lua_State *L) {
    script_run *run = self->run;
    const weir_scope *scope = run->scope;
    run->time_limit = scope->time_limit > 0 ? scope->time_limit : WEIR_DEFAULT_SCRIPT_TIME;
    run->memory_limit =
        (size_t)(scope->memory_limit > 0 ? scope->memory_limit : WEIR_DEFAULT_SCRIPT_MEMORY);
    run->memory_before = self->memory;
    run->edits_before = weir_message_edited_size(scope->message);
    self->memory_ceiling = run->memory_before + run->memory_limit;
    self->memory_refused = false;
    watch_start(&self->watch, L, run->time_limit);
}

void budget_close(machine *self, lua_State *L) {
    watch_stop(&self->watch);
    if (lua_gethookmask(L) != 0) {
        lua_sethook(L, NULL, 0, 0);
    }
    self->memory_ceiling = SIZE_MAX;
}

int64_t budget_pause(lua_State *L) {
    machine *self = machine_of(L);
    int64_t time_left = watch_time_left(&self->watch);
    if (time_left < -WATCH_CLOCK_LAG) {
        budget_end_overdue(L);
    }
    budget_close(self, L);
    return time_left;
}

void budget_resume(lua_State *L, int64_t time_left) {
    watch_start(&machine_of(L)->watch, L, time_left);
    budget_check_edits(L);
}

void budget_check_edits(lua_State *L) {
    machine *self = machine_of(L);
    const script_run *run = self->run;
    size_t edited = weir_message_edited_size(run->scope->message);
    size_t edits = edited > run->edits_before ? edited - run->edits_before : 0;
    if (edits <= run->memory_limit) {
        self->memory_ceiling = run->memory_before + (run->memory_limit - edits);
        if (self->memory > self->memory_ceiling) {
            lua_gc(L, LUA_GCCOLLECT);
        }
    }
    if (edits > run->memory_limit || self->memory > self->memory_ceiling) {
        self->memory_refused = true;
        budget_explain_memory(self);
        script_end(L);
    }
    budget_check_time(L);
}

void budget_explain_memory(machine *self) {
    if (!self->memory_refused) {
        weir_error_set(&self->failure, WEIR_ERROR_SYSTEM, "out of memory");
        return;
    }
    size_t limit = self->run->memory_limit;
    bool is_round = limit % MEBIBYTE == 0;
    weir_error_set(&self->failure, WEIR_ERROR_LIMIT,
                   "the script needs more than its memory limit of %zu%s",
                   is_round ? limit / MEBIBYTE : limit, is_round ? "MiB" : "B");
}

/* Lua halves its string table and its spare call frames at each collection, so it may take several.
 */
void budget_tidy(machine *self) {
    size_t used = self->memory;
    if (used <= 2 * self->memory_at_rest + GARBAGE_KEPT) {
        return;
    }
    lua_pushboolean(self->main, false);
    lua_rawseti(self->main, LUA_REGISTRYINDEX, SLOT_FIELD_ORDERS);
    do {
        self->memory_at_rest = self->memory;
        lua_gc(self->main, LUA_GCCOLLECT);
    } while (self->memory < self->memory_at_rest - self->memory_at_rest / 8);
    self->memory_at_rest = self->memory;
    blocks_free_spares(&self->blocks);
    if (used - self->memory > WORTH_TRIMMING) {
        malloc_trim(0);
    }
}
