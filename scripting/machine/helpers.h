/* The functions that rewritten code calls. rewriter/rewriter.h shows each in use. */
#ifndef WEIR_SCRIPTING_HELPERS_H
#define WEIR_SCRIPTING_HELPERS_H

#include <lauxlib.h>

/* In the order in which a chunk takes them. Ends with a NULL name. */
extern const luaL_Reg script_helpers[];

#endif
