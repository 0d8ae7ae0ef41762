/* A run of an MQSC script, and the commands that it can carry out. */
#ifndef WEIR_APP_MQSC_RUN_H
#define WEIR_APP_MQSC_RUN_H

#include "mqsc/statement.h"

#include <weir/queue.h>

typedef struct mqsc_run {
    weir_session *session;
    const char *file;
    int line; /* where the command at hand began */
    mqsc_statement statement;
    bool fell_short; /* the command at hand asks for something that Weir lacks */
    bool ended;

    size_t done;
    size_t unsupported; /* in whole or in part */
    size_t failed;
} mqsc_run;

/* Carries out one command, replies, and counts it. It fails only if the store is out of reach. */
bool mqsc_execute(mqsc_run *run, weir_span text, weir_error *error);

/* Counts the command at hand as failed, and says why. */
void mqsc_report_failure(mqsc_run *run, const weir_error *error);

/* Each says something about the command at hand, on standard error. */
void mqsc_note(const mqsc_run *run, const char *format, ...) WEIR_PRINTF(2, 3);
void mqsc_fall_short(mqsc_run *run, const char *format, ...) WEIR_PRINTF(2, 3);

/* Prints NAME(value), or NAME given NULL, in two columns. `*column` is 0 for each new object. */
void mqsc_print_attribute(const char *name, const char *value, int *column);
void mqsc_end_attributes(int column);

/* `type` is the WEIR_MQQT_* that the command's object names. */
typedef bool mqsc_handler(mqsc_run *run, int64_t type, weir_error *error);

mqsc_handler mqsc_define;
mqsc_handler mqsc_alter;
mqsc_handler mqsc_delete;
mqsc_handler mqsc_clear;
mqsc_handler mqsc_display;
mqsc_handler mqsc_display_status;
mqsc_handler mqsc_alter_manager;
mqsc_handler mqsc_display_manager;

#endif
