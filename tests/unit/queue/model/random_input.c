#include "random_input.h"

#include <stdlib.h>

enum {
    LARGE_BODY = 192 * 1024
};

static unsigned short state[3];
static int group_count;
static bool has_large_bodies;

void random_seed(int seed) {
    state[0] = 0x330E;
    state[1] = seed;
    state[2] = seed >> 16;
    group_count = seed % 2 == 0 ? 6 : 200;
    has_large_bodies = seed % 8 >= 6;
}

int random_below(int limit) {
    return (int)(erand48(state) * limit);
}

bool one_in(int chances) {
    return random_below(chances) == 0;
}

static weir_id numbered_id(int number) {
    return (weir_id){{1, number}};
}

model_message random_message(void) {
    model_message message = {.descriptor = weir_default_descriptor, .colour = 1 + random_below(3)};
    weir_descriptor *descriptor = &message.descriptor;
    message.length = has_large_bodies && one_in(2) ? LARGE_BODY : 2 + random_below(12);
    descriptor->priority = one_in(3) ? random_below(11) : 0;
    descriptor->persistence = one_in(4) ? WEIR_MQPER_NOT_PERSISTENT : WEIR_MQPER_PERSISTENT;
    descriptor->expiry = one_in(10) ? 1 + random_below(100) : WEIR_MQEI_UNLIMITED;
    descriptor->msg_id = one_in(3) ? numbered_id(random_below(4)) : (weir_id){{0}};
    descriptor->correl_id = one_in(4) ? (weir_id){{0}} : numbered_id(random_below(4));
    return message;
}

int32_t random_flags(const model_sequence *putting) {
    static const int32_t of_group[] = {0, WEIR_MQMF_MSG_IN_GROUP, WEIR_MQMF_LAST_MSG_IN_GROUP};
    static const int32_t of_message[] = {0, WEIR_MQMF_SEGMENT, WEIR_MQMF_LAST_SEGMENT};
    if (!is_open(putting) || one_in(10)) {
        return of_group[random_below(3)] | of_message[random_below(3)];
    }
    return (putting->in_group ? of_group[1 + random_below(2)] : 0) |
           of_message[putting->in_message ? 1 + random_below(2) : random_below(3)];
}

static void shuffle(model_message *items, size_t count) {
    for (size_t i = count; i > 1; i--) {
        size_t other = random_below((int)i);
        model_message kept = items[i - 1];
        items[i - 1] = items[other];
        items[other] = kept;
    }
}

/* A GroupId that is used again has the same segments, though perhaps another number of messages. */
static size_t add_segments(model_message *items, int group, int number, int32_t flags) {
    int count = flags == 0 ? 1 + group % 4 : 1 + (group + number) % 4 / 3 * 2;
    size_t length = has_large_bodies && group % 2 == 0 ? LARGE_BODY : 2 + group % 5;
    for (int i = 0; i < count; i++) {
        weir_descriptor *descriptor = &items[i].descriptor;
        items[i] = random_message();
        items[i].length = length;
        descriptor->group_id = numbered_id(group);
        descriptor->msg_seq_number = number;
        descriptor->offset = i * (int32_t)length;
        descriptor->msg_flags = flags;
        if (count > 1 || flags == 0) {
            descriptor->msg_flags |= i == count - 1 ? WEIR_MQMF_LAST_SEGMENT : WEIR_MQMF_SEGMENT;
        }
    }
    return count;
}

size_t random_group(model_message items[MOST_ITEMS]) {
    int group = random_below(group_count);
    size_t count = group % 3 == 0 ? add_segments(items, group, 1, 0) : 0;
    int members = count > 0 ? 0 : 1 + random_below(one_in(12) ? 40 : 4);
    for (int number = 1; number <= members; number++) {
        int32_t flags = number == members ? WEIR_MQMF_LAST_MSG_IN_GROUP : WEIR_MQMF_MSG_IN_GROUP;
        count += add_segments(items + count, group, number, flags);
    }
    if (one_in(2)) {
        shuffle(items, count);
    }
    return count;
}

static int32_t perhaps(int32_t option, int chances) {
    return one_in(chances) ? option : 0;
}

static int32_t random_kind_of_get(void) {
    static const int32_t kinds[] = {
        WEIR_MQGMO_NO_SYNCPOINT,
        WEIR_MQGMO_NO_SYNCPOINT,
        WEIR_MQGMO_SYNCPOINT,
        WEIR_MQGMO_SYNCPOINT,
        WEIR_MQGMO_SYNCPOINT,
        WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT,
        WEIR_MQGMO_BROWSE_FIRST,
        WEIR_MQGMO_BROWSE_NEXT,
        WEIR_MQGMO_BROWSE_NEXT,
        WEIR_MQGMO_BROWSE_NEXT,
        WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR,
        WEIR_MQGMO_MSG_UNDER_CURSOR,
        WEIR_MQGMO_MSG_UNDER_CURSOR | WEIR_MQGMO_SYNCPOINT,
    };
    int32_t kind = kinds[random_below(WEIR_COUNT(kinds))];
    return kind | (kind & BROWSES ? perhaps(WEIR_MQGMO_LOCK, 3) : 0) |
           (kind & WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT ? 0 : perhaps(WEIR_MQGMO_COMPLETE_MSG, 3)) |
           perhaps(WEIR_MQGMO_LOGICAL_ORDER, 3) | perhaps(WEIR_MQGMO_ALL_MSGS_AVAILABLE, 3) |
           perhaps(WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE, 5) |
           perhaps(WEIR_MQGMO_ACCEPT_TRUNCATED_MSG, 2);
}

/* The values are those of some message, so that they match at least that one. */
static void add_matches(weir_get_options *options, const model_message *like) {
    const weir_descriptor *descriptor = &like->descriptor;
    options->msg_id = one_in(4) ? descriptor->msg_id : (weir_id){{0}};
    options->correl_id = one_in(3) ? descriptor->correl_id : (weir_id){{0}};
    options->group_id = one_in(3) ? descriptor->group_id : (weir_id){{0}};
    options->msg_seq_number = descriptor->msg_seq_number;
    options->offset = descriptor->offset;
    options->token = like->token;
    options->match = perhaps(WEIR_MQMO_MATCH_MSG_SEQ_NUMBER, 5) |
                     perhaps(WEIR_MQMO_MATCH_OFFSET, 5) |
                     (like->token != 0 ? perhaps(WEIR_MQMO_MATCH_MSG_TOKEN, 3) : 0);
}

weir_get_options random_get_options(void) {
    if (one_in(30)) {
        return (weir_get_options){.options = WEIR_MQGMO_UNLOCK};
    }
    weir_get_options options = {.options = random_kind_of_get(), .watch = true};
    options.grouping = one_in(6) ? WEIR_GROUPED_ONLY + random_below(2) : WEIR_GROUPED_OR_NOT;
    options.has_buffer = one_in(8);
    options.buffer_length = random_below(16);
    if (model.message_count > 0 && one_in(2)) {
        add_matches(&options, &model.messages[random_below((int)model.message_count)]);
    }
    return options;
}
