/* Where Weir says what happens. Any thread may write. */
#ifndef WEIR_LOG_H
#define WEIR_LOG_H

#include <weir/span.h>

typedef enum weir_log_level {
    WEIR_LOG_INFO,
    WEIR_LOG_WARNING,
    WEIR_LOG_ERROR,
} weir_log_level;

typedef struct weir_log_entry {
    weir_log_level level;
    const char *flow;                /* or NULL */
    const char *node;                /* or NULL */
    const unsigned char *message_id; /* 24 bytes, or NULL */
    weir_span text;                  /* may hold any bytes: the log escapes them */

    /* The same for entries that tell of the same thing, which a server limits together. NULL for
     * what a node chooses to write, such as a Trace's line, which has a far higher limit. */
    const char *kind;
} weir_log_entry;

typedef struct weir_log weir_log;
struct weir_log {
    void (*write)(const weir_log *log, const weir_log_entry *entry);
};

/* One line for each entry on standard error. */
WEIR_API const weir_log *weir_standard_log(void);

/* Drops every entry. */
WEIR_API const weir_log *weir_silent_log(void);

/* The format is the entry's kind. */
WEIR_API void weir_log_format(const weir_log *log, weir_log_level level, const char *format, ...)
    WEIR_PRINTF(3, 4);

#endif
