/* Adapter commands. The input is the side, and the command string.
 *
 * A refusal names its cause. What is accepted means the same when it is spelled in another way: in
 * lower case, in a fixed order, and with every value in quotes. */
#include "support/fuzz.h"

#include <inttypes.h>
#include <weir/adapter.h>

static void spell_value(weir_buffer *text, const char *command, weir_span value) {
    weir_buffer_format(text, " %s \"", command);
    for (size_t i = 0; i < value.length; i++) {
        weir_buffer_append_text(text, value.data[i] == '"' ? "\"" : "");
        weir_buffer_append_byte(text, value.data[i]);
    }
    weir_buffer_append_byte(text, '"');
}

static void spell_switch(weir_buffer *text, const char *command, bool is_given) {
    if (is_given) {
        weir_buffer_format(text, " %s", command);
    }
}

static void spell_name(weir_buffer *text, const char *command, const char *name) {
    if (name[0] != '\0') {
        require(weir_queue_name_check(weir_span_of(name), &error));
        spell_value(text, command, weir_span_of(name));
    }
}

static void spell_id(weir_buffer *text, const char *command, const weir_adapter_id *id) {
    if (weir_id_is_zero(&id->id)) {
        spell_switch(text, command, id->given);
    } else {
        require(id->given);
        spell_value(text, command, (weir_span){(const char *)id->id.bytes, WEIR_ID_SIZE});
    }
}

static void spell_number(weir_buffer *text, const char *command, int64_t number, bool is_given) {
    if (number == WEIR_FOREVER) {
        spell_value(text, command, WEIR_SPAN("s"));
    } else if (is_given) {
        weir_buffer_format(text, " %s \"%" PRId64 "\"", command, number);
    }
}

static weir_span spell(const weir_adapter_command *command) {
    weir_buffer text = {0};
    spell_name(&text, "-qmn", command->queue_manager);
    spell_name(&text, "-qn", command->queue);
    spell_name(&text, "-eqn", command->error_queue);
    spell_name(&text, "-cqmn", command->cluster.queue_manager);
    spell_switch(&text, "-cqmn", command->cluster.given && !command->cluster.queue_manager[0]);
    spell_id(&text, "-mid", &command->msg_id);
    spell_id(&text, "-cid", &command->correl_id);
    spell_id(&text, "-grp", &command->group_id);
    spell_switch(&text, "-grp2", command->join_groups);
    spell_switch(&text, "-xgrp", command->skip_groups);
    spell_switch(&text, "-cmsg", command->complete_message);
    spell_switch(&text, "-allmsg", command->all_messages);
    spell_switch(&text, "-allseg", command->all_segments);
    spell_switch(&text, "-cvt", command->convert);
    spell_number(&text, "-qty", command->quantity, command->quantity != 0);
    spell_number(&text, "-ccsid", command->ccsid, command->ccsid != 0);
    spell_number(&text, "-expiry", command->expiry, command->expiry != 0);
    spell_number(&text, "-pkt", command->packet_size, command->packet_size != 0);
    if (command->wait % 1000 == 0) {
        spell_number(&text, "-lsn", command->wait / 1000, command->has_wait);
    } else {
        spell_number(&text, "-wi", command->wait, true);
    }
    if (command->has_format) {
        spell_value(&text, "-format", weir_span_of(command->format));
    }
    return keep(&text);
}

void fuzz(weir_span input) {
    weir_adapter_side side = take_choice(&input, 2) ? WEIR_ADAPTER_TARGET : WEIR_ADAPTER_SOURCE;
    weir_adapter_command command;
    if (!weir_adapter_parse(input, side, &command, &error)) {
        require_cause();
        return;
    }
    require(command.quantity >= 0 && command.wait >= 0 && command.packet_size >= 0);
    require(command.quantity != WEIR_FOREVER || command.wait != WEIR_FOREVER);

    weir_span spelled = spell(&command);
    require((spelled.length == 0) ==
            (strspn(weir_arena_copy(&scratch, input), " \t\n\v\f\r") == input.length));
    require(weir_adapter_parse(spelled, side, &command, &error));
    require_same(spell(&command), spelled);
}
