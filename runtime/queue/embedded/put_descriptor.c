#include "queue/embedded/put_descriptor.h"

#include <endian.h>
#include <stdatomic.h>
#include <time.h>

enum {
    LARGEST_NUMBER = 999999999,
    UNSUPPORTED_REPORTS = 0x101C0000, /* the bits that IBM's rule says to refuse if unknown */
    UNSUPPORTED_FLAGS = 0xFE0,
    ASKS_FOR_REPORT = WEIR_MQRO_EXCEPTION | WEIR_MQRO_EXPIRATION | WEIR_MQRO_COA | WEIR_MQRO_COD |
                      WEIR_MQRO_PAN | WEIR_MQRO_NAN,
    NEEDS_GROUP_ID = WEIR_MQMF_MSG_IN_GROUP | WEIR_MQMF_SEGMENT | WEIR_MQMF_SEGMENTATION_ALLOWED,
};

static bool check(bool valid, const char *field, int32_t value, int reason, weir_error *error) {
    return valid || weir_fail_reason(error, reason, "%s cannot be %d", field, value);
}

static bool check_range(const char *field, int32_t value, int32_t lowest, int32_t highest,
                        int reason, weir_error *error) {
    return check(value >= lowest && value <= highest, field, value, reason, error);
}

bool descriptor_check(const weir_descriptor *given, weir_error *error) {
    bool needs_reply_queue =
        given->msg_type == WEIR_MQMT_REQUEST || (given->report & ASKS_FOR_REPORT);
    return (given->expiry == WEIR_MQEI_UNLIMITED ||
            check_range("Expiry", given->expiry, 1, WEIR_MAX_EXPIRY, WEIR_MQRC_EXPIRY_ERROR,
                        error)) &&
           check_range("Priority", given->priority, -1, INT32_MAX, WEIR_MQRC_PRIORITY_ERROR,
                       error) &&
           check_range("Persistence", given->persistence, 0, 2, WEIR_MQRC_PERSISTENCE_ERROR,
                       error) &&
           check_range("MsgType", given->msg_type, 1, LARGEST_NUMBER, WEIR_MQRC_MSG_TYPE_ERROR,
                       error) &&
           check_range("Feedback", given->feedback, 0, LARGEST_NUMBER, WEIR_MQRC_FEEDBACK_ERROR,
                       error) &&
           check(!(given->report & UNSUPPORTED_REPORTS), "Report", given->report,
                 WEIR_MQRC_REPORT_OPTIONS_ERROR, error) &&
           check(!(given->msg_flags & UNSUPPORTED_FLAGS), "MsgFlags", given->msg_flags,
                 WEIR_MQRC_MSG_FLAGS_ERROR, error) &&
           (!needs_reply_queue || given->reply_to_q[0] != '\0' ||
            weir_fail_reason(error, WEIR_MQRC_MISSING_REPLY_TO_Q,
                             "a request, and a message that asks for a report, needs a ReplyToQ"));
}

void generate_unique(embedded_manager *manager, unsigned char bytes[sizeof(uint64_t)]) {
    uint64_t unique = htobe64(atomic_fetch_add(&manager->next_unique, 1));
    memcpy(bytes, &unique, sizeof unique);
}

/* As IBM's: "AMQ ", twelve characters of the queue manager's name, and eight unique bytes. */
static void generate_id(embedded_manager *manager, weir_id *id) {
    memcpy(id->bytes, "AMQ             ", 16);
    memcpy(id->bytes + 4, manager->name, strnlen(manager->name, 12));
    generate_unique(manager, id->bytes + 16);
}

static void write_digits(char *text, int count, int number) {
    for (text[count] = '\0'; count-- > 0; number /= 10) {
        text[count] = (char)('0' + number % 10);
    }
}

static void stamp_time(weir_descriptor *descriptor, int64_t wall) {
    time_t seconds = wall / 1000;
    struct tm utc;
    gmtime_r(&seconds, &utc);
    write_digits(descriptor->put_date, 8,
                 ((utc.tm_year + 1900) * 100 + utc.tm_mon + 1) * 100 + utc.tm_mday);
    write_digits(descriptor->put_time, 6, (utc.tm_hour * 100 + utc.tm_min) * 100 + utc.tm_sec);
    write_digits(descriptor->put_time + 6, 2, (int)(wall / 10 % 100));
}

/* A message that is passed on keeps its put time; a new one gets one. */
void descriptor_complete(embedded_manager *manager, const local_queue *queue, int32_t options,
                         weir_descriptor *descriptor) {
    enum {
        OWN_TIME = WEIR_MQPMO_NO_CONTEXT | WEIR_MQPMO_SET_ALL_CONTEXT | WEIR_MQPMO_PASS_ALL_CONTEXT
    };
    if ((options & WEIR_MQPMO_NEW_MSG_ID) || weir_id_is_zero(&descriptor->msg_id)) {
        generate_id(manager, &descriptor->msg_id);
    }
    if (options & WEIR_MQPMO_NEW_CORREL_ID) {
        generate_id(manager, &descriptor->correl_id);
    }
    if (descriptor->priority == WEIR_MQPRI_PRIORITY_AS_Q_DEF) {
        descriptor->priority = (int32_t)queue->definition.default_priority;
    }
    if (descriptor->persistence == WEIR_MQPER_PERSISTENCE_AS_Q_DEF) {
        descriptor->persistence = (int32_t)queue->definition.default_persistence;
    }
    if (descriptor->coded_char_set_id == WEIR_MQCCSI_Q_MGR) {
        descriptor->coded_char_set_id = WEIR_CCSID_UTF8;
    }
    if (descriptor->reply_to_q[0] != '\0' && descriptor->reply_to_q_mgr[0] == '\0') {
        memcpy(descriptor->reply_to_q_mgr, manager->name, sizeof manager->name);
    }
    if (descriptor->put_date[0] == '\0' && !(options & OWN_TIME)) {
        stamp_time(descriptor, manager->options.clock->wall(manager->options.clock));
    }
    descriptor->backout_count = 0;
}

void descriptor_imply_flags(weir_descriptor *descriptor) {
    if (descriptor->msg_flags & WEIR_MQMF_LAST_SEGMENT) {
        descriptor->msg_flags |= WEIR_MQMF_SEGMENT;
    }
    if (descriptor->msg_flags & WEIR_MQMF_LAST_MSG_IN_GROUP) {
        descriptor->msg_flags |= WEIR_MQMF_MSG_IN_GROUP;
    }
}

bool descriptor_complete_group(embedded_manager *manager, size_t length,
                               weir_descriptor *descriptor, weir_error *error) {
    int32_t flags = descriptor->msg_flags;
    bool is_segment = flags & WEIR_MQMF_SEGMENT;
    if (!(flags & NEEDS_GROUP_ID)) {
        descriptor->group_id = (weir_id){{0}};
    } else if (weir_id_is_zero(&descriptor->group_id)) {
        generate_id(manager, &descriptor->group_id);
    }
    descriptor->msg_seq_number = flags & WEIR_MQMF_MSG_IN_GROUP ? descriptor->msg_seq_number : 1;
    descriptor->offset = is_segment ? descriptor->offset : 0;
    descriptor->original_length = is_segment ? (int32_t)length : WEIR_MQOL_UNDEFINED;
    return check_range("MsgSeqNumber", descriptor->msg_seq_number, 1, LARGEST_NUMBER,
                       WEIR_MQRC_MSG_SEQ_NUMBER_ERROR, error) &&
           check_range("Offset", descriptor->offset, 0, LARGEST_NUMBER, WEIR_MQRC_OFFSET_ERROR,
                       error) &&
           (length > 0 || !has_more_segments(flags) ||
            weir_fail_reason(error, WEIR_MQRC_SEGMENT_LENGTH_ZERO,
                             "only a last segment can be empty"));
}
