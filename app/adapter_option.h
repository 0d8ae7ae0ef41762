/* --command, an adapter command string, as put, get and browse take it. */
#ifndef WEIR_APP_ADAPTER_OPTION_H
#define WEIR_APP_ADAPTER_OPTION_H

#include <weir/adapter.h>
#include <weir/host/field_setting.h>

/* The text is NULL if the option was not given. */
bool adapter_option_parse(const char *text, weir_adapter_side side, weir_adapter_command *adapter,
                          weir_error *error);

/* Fails if --set or --match, which `option` names, gives a field another value than the command. */
bool adapter_option_check_field(const weir_adapter_command *adapter, const char *option,
                                const weir_field_setting *setting, weir_error *error);

/* Fails if there is an -EQN that cannot be opened, before any message depends on it. */
bool adapter_option_check_error_queue(const weir_adapter_command *adapter, weir_session *session,
                                      weir_error *error);

/* The messages that -EQN has taken. All zeros is none. */
typedef struct error_queue_tally {
    size_t count;
    size_t uncommitted;
    weir_error first_cause;
    char destination[WEIR_QUEUE_NAME_LENGTH + 1];
    char overflow[WEIR_QUEUE_NAME_LENGTH + 1]; /* where any others went, or empty */
} error_queue_tally;

/* Puts the message on the error queue, under syncpoint. `*error` is the cause on entry. */
bool error_queue_take(error_queue_tally *tally, const weir_adapter_command *adapter,
                      weir_queue *queue, const weir_envelope *envelope, weir_error *error);

/* Call it at the end of each unit of work. */
void error_queue_settle(error_queue_tally *tally, bool committed);

/* Whether a command that was otherwise `ok` has succeeded. If not, the error tells of the tally. */
bool error_queue_conclude(const error_queue_tally *tally, bool ok, weir_error *error);

#endif
