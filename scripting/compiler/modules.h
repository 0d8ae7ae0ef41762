/* The project's own Lua files. */
#ifndef WEIR_SCRIPTING_MODULES_H
#define WEIR_SCRIPTING_MODULES_H

#include <weir/buffer.h>

/* Appends the path and the text of a module: lib.money is lib/money.lua in the directory. A name
 * or a link that leads out of the directory is refused. */
bool module_read(const char *directory, weir_span name, weir_buffer *path, weir_buffer *text,
                 weir_error *error);

#endif
