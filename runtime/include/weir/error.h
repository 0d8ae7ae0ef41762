/* The one status convention: a function that can fail returns false (or NULL) and fills in the
 * weir_error that it takes last. On success the error is left alone. An error owns no memory, so
 * it can be copied, and need not be initialised or freed. */
#ifndef WEIR_ERROR_H
#define WEIR_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <weir/api.h>

/* The codes that Weir raises. Flows and plugins may raise their own. */
#define WEIR_ERROR_INVALID "Invalid"   /* a value, name or setting that cannot be used */
#define WEIR_ERROR_PARSE "Parse"       /* bytes that are not what their domain or charset says */
#define WEIR_ERROR_PATH "Path"         /* a read or an edit that the tree does not allow */
#define WEIR_ERROR_SCRIPT "Script"     /* raised by or in a script */
#define WEIR_ERROR_LIMIT "Limit"       /* too large, deep or slow */
#define WEIR_ERROR_QUEUE "Queue"       /* refused by a queue manager; see `reason` */
#define WEIR_ERROR_UNWIRED "Unwired"   /* a message reached a terminal that leads nowhere */
#define WEIR_ERROR_THROWN "Thrown"     /* raised by a Throw node */
#define WEIR_ERROR_SYSTEM "System"     /* the machine: memory, files, sockets */
#define WEIR_ERROR_STOPPING "Stopping" /* a wait cut short by a stop; no flow can catch it */

enum {
    WEIR_ERROR_NAME_SIZE = 96,
    WEIR_ERROR_TEXT_SIZE = 512,
    WEIR_ERROR_LINE_SIZE = 1024, /* enough for weir_error_describe() */
};

typedef struct weir_error {
    char code[WEIR_ERROR_NAME_SIZE];
    char text[WEIR_ERROR_TEXT_SIZE];  /* always valid UTF-8 */
    char cause[WEIR_ERROR_TEXT_SIZE]; /* the first error's text, if this arose in handling one */
    int reason;                       /* IBM MQ's reason code, or 0 */
    bool passing;                     /* not the message's fault: the same call may succeed later */
    char flow[WEIR_ERROR_NAME_SIZE];
    char node[WEIR_ERROR_NAME_SIZE];
    char file[WEIR_ERROR_TEXT_SIZE / 2]; /* the flow file or script, never a place in a message */
    int line;
    int attempt; /* which try at the input message this was, from 1 */
} weir_error;

/* Starts a new error: every other field is cleared. The arguments may point into the error. */
WEIR_API void weir_error_set(weir_error *error, const char *code, const char *format, ...)
    WEIR_PRINTF(3, 4);
WEIR_API void weir_error_set_list(weir_error *error, const char *code, const char *format,
                                  va_list arguments) WEIR_PRINTF(3, 0);

/* A system error whose text ends with what errno says. */
WEIR_API void weir_error_set_errno(weir_error *error, const char *format, ...) WEIR_PRINTF(2, 3);

/* For `return weir_fail(error, code, format, ...);` */
#define weir_fail(...) (weir_error_set(__VA_ARGS__), false)
#define weir_fail_errno(...) (weir_error_set_errno(__VA_ARGS__), false)
#define weir_fail_memory(error) weir_fail((error), WEIR_ERROR_SYSTEM, "out of memory")

/* Returns the pointer. If it is NULL, the error says that memory ran out. */
static inline void *weir_allocated(void *pointer, weir_error *error) {
    if (!pointer) {
        weir_error_set(error, WEIR_ERROR_SYSTEM, "out of memory");
    }
    return pointer;
}

/* Puts "context: " before the text. */
WEIR_API void weir_error_prefix(weir_error *error, const char *format, ...) WEIR_PRINTF(2, 3);

/* Says where the error arose, unless it already does. */
WEIR_API void weir_error_locate(weir_error *error, const char *file, int line);

WEIR_API bool weir_error_is(const weir_error *error, const char *code);

/* Writes "file:line: text", and the cause if there is one. Returns `line`. */
WEIR_API const char *weir_error_describe(const weir_error *error, char line[WEIR_ERROR_LINE_SIZE]);

#endif
