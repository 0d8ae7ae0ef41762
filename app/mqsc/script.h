/* The lines of an MQSC script as commands, with comments dropped and continuations joined. */
#ifndef WEIR_APP_MQSC_SCRIPT_H
#define WEIR_APP_MQSC_SCRIPT_H

#include <weir/buffer.h>

/* All zeros is the start of a script. */
typedef struct mqsc_script {
    weir_buffer line; /* the latest, as UTF-8 */
    weir_span rest;   /* of that line */
    int line_number;
    weir_buffer command;
    int command_line;  /* where the command began */
    char continuation; /* the + or - that ended the line before, or 0 */
    bool in_quotes;
    int open_brackets;
} mqsc_script;

/* Reads a whole file, or standard input given NULL. UTF-16 with a byte order mark becomes UTF-8. */
bool mqsc_script_load(const char *path, weir_buffer *text, weir_error *error);

/* The line is UTF-8, or else ISO 8859-1. */
bool mqsc_script_add_line(mqsc_script *script, weir_span line, weir_error *error);

/* Gives each command that the line completes, which lasts until the next call. */
bool mqsc_script_next(mqsc_script *script, weir_span *text);

void mqsc_script_free(mqsc_script *script);

#endif
