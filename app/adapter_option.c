#include "adapter_option.h"

bool adapter_option_parse(const char *text, weir_adapter_side side, weir_adapter_command *adapter,
                          weir_error *error) {
    if (!weir_adapter_parse(weir_span_of(text ? text : ""), side, adapter, error)) {
        weir_error_prefix(error, "--command");
        return false;
    }
    return true;
}

bool adapter_option_check_field(const weir_adapter_command *adapter, const char *option,
                                const weir_field_setting *setting, weir_error *error) {
    weir_descriptor commanded = setting->descriptor;
    weir_adapter_prepare(adapter, &commanded, &(weir_put_options){0});
    if (!weir_id_is_zero(&adapter->group_id.id)) {
        commanded.group_id = adapter->group_id.id;
    }
    return !setting->field || weir_field_setting_matches(setting, &commanded, WEIR_SPAN("")) ||
           weir_fail(error, WEIR_ERROR_INVALID, "%s and --command give %s different values", option,
                     setting->field->name);
}

bool adapter_option_check_error_queue(const weir_adapter_command *adapter, weir_session *session,
                                      weir_error *error) {
    if (adapter->error_queue[0] == '\0') {
        return true;
    }
    weir_open_options options = {.name = adapter->error_queue, .options = WEIR_MQOO_OUTPUT};
    weir_queue *queue = weir_queue_open(session, &options, error);
    if (!queue) {
        weir_error_prefix(error, "-EQN");
        return false;
    }
    weir_queue_close(queue);
    return true;
}

bool error_queue_take(error_queue_tally *tally, const weir_adapter_command *adapter,
                      weir_queue *queue, const weir_envelope *envelope, weir_error *error) {
    weir_error cause = *error;
    weir_aside aside = {.cause = &cause, .error_queue = adapter->error_queue};
    if (!weir_queue_set_aside(queue, envelope, &aside, error)) {
        weir_error_prefix(error, "%s; nor could it be set aside", cause.text);
        return false;
    }
    if (tally->count + tally->uncommitted == 0) {
        tally->first_cause = cause;
        memcpy(tally->destination, aside.destination, sizeof tally->destination);
    } else if (strcmp(aside.destination, tally->destination) != 0) {
        memcpy(tally->overflow, aside.destination, sizeof tally->overflow);
    }
    tally->uncommitted++;
    return true;
}

void error_queue_settle(error_queue_tally *tally, bool committed) {
    tally->count += committed ? tally->uncommitted : 0;
    tally->uncommitted = 0;
}

bool error_queue_conclude(const error_queue_tally *tally, bool ok, weir_error *error) {
    if (tally->count == 0) {
        return ok;
    }
    if (ok) {
        *error = tally->first_cause;
    }
    weir_error_prefix(error, "set %zu message%s aside on %s%s%s%s", tally->count,
                      tally->count == 1 ? "" : "s", tally->destination,
                      tally->overflow[0] != '\0' ? " and " : "", tally->overflow,
                      ok ? "" : ", then failed");
    return false;
}
