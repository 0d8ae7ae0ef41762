/* What a command string does to a get or a put. */
#include <weir/adapter.h>

#include <weir/convert.h>

enum {
    BROWSING = WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT
};

bool weir_adapter_check_manager(const char *name, const weir_session *session, weir_error *error) {
    const char *own = weir_session_manager_name(session);
    return name[0] == '\0' || strcmp(name, own) == 0 ||
           weir_fail_reason(error, WEIR_MQRC_Q_MGR_NAME_ERROR,
                            "-QMN names the queue manager '%s', but this one is '%s'", name, own);
}

static void use_id(const weir_adapter_id *given, weir_id *id) {
    if (!weir_id_is_zero(&given->id)) {
        *id = given->id;
    }
}

void weir_adapter_select(const weir_adapter_command *command, weir_get_options *options) {
    use_id(&command->msg_id, &options->msg_id);
    use_id(&command->correl_id, &options->correl_id);
    use_id(&command->group_id, &options->group_id);
    if (command->group_id.given) {
        options->grouping = WEIR_GROUPED_ONLY;
    } else if (command->skip_groups && !command->join_groups) {
        options->grouping = WEIR_UNGROUPED_ONLY;
    }
    options->options |= (command->complete_message ? WEIR_MQGMO_COMPLETE_MSG : 0) |
                        (command->all_messages ? WEIR_MQGMO_ALL_MSGS_AVAILABLE : 0) |
                        (command->all_segments ? WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE : 0);
    /* Otherwise taking the first part would leave the rest incomplete, and hold it back. */
    bool waits_for_parts =
        command->all_messages || (command->all_segments && !command->complete_message);
    if (waits_for_parts && command->quantity > 1) {
        options->options |= WEIR_MQGMO_LOGICAL_ORDER;
    }
}

static weir_envelope *members_of(const weir_buffer *members, size_t *count) {
    *count = members->length / sizeof(weir_envelope);
    return (weir_envelope *)members->data;
}

/* Appends the next message to the members. `*got` is it, or NULL. */
static bool get_member(weir_queue *queue, const weir_get_options *options, weir_buffer *members,
                       const weir_envelope **got, weir_error *error) {
    weir_envelope *room = weir_buffer_make_room(members, sizeof *room, error);
    size_t count = 0;
    bool ok = room && weir_queue_get(queue, options, room, 1, &count, error);
    members->length += count * sizeof *room;
    *got = count > 0 ? room : NULL;
    return ok;
}

static bool ends_group(const weir_envelope *member) {
    int32_t flags = member->descriptor.msg_flags;
    return !(flags & WEIR_MQMF_MSG_IN_GROUP) || (flags & WEIR_MQMF_LAST_MSG_IN_GROUP);
}

static bool browse_group(weir_queue *queue, const weir_get_options *options, weir_buffer *members,
                         weir_error *error) {
    weir_get_options first = *options;
    first.options |=
        WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE | WEIR_MQGMO_COMPLETE_MSG;
    weir_get_options next = {.options = (first.options & ~BROWSING) | WEIR_MQGMO_BROWSE_NEXT};
    const weir_envelope *got = NULL;
    bool ok = get_member(queue, &first, members, &got, error);
    while (ok && got && !ends_group(got)) {
        ok = get_member(queue, &next, members, &got, error) &&
             (got || weir_fail_reason(error, WEIR_MQRC_INCOMPLETE_GROUP,
                                      "part of a group left %s while it was being browsed",
                                      weir_queue_name(queue)));
    }
    return ok;
}

static void keep_to(const weir_adapter_id *given, const weir_id *first, weir_id *wanted) {
    if (given->given && weir_id_is_zero(wanted)) {
        *wanted = *first;
    }
}

bool weir_adapter_get(weir_queue *queue, const weir_adapter_command *command,
                      weir_get_options *options, weir_adapter_block *block, weir_error *error) {
    weir_buffer *members = &block->members;
    const weir_envelope *first = NULL;
    weir_envelopes_release(members);
    weir_envelope_release(&block->envelope);
    bool ok = !command->join_groups         ? get_member(queue, options, members, &first, error)
              : options->options & BROWSING ? browse_group(queue, options, members, error)
                                            : weir_queue_get_group(queue, options, members, error);
    size_t count = 0;
    first = members_of(members, &count);
    if (ok && count > 0) {
        keep_to(&command->msg_id, &first->descriptor.msg_id, &options->msg_id);
        keep_to(&command->correl_id, &first->descriptor.correl_id, &options->correl_id);
        keep_to(&command->group_id, &first->descriptor.group_id, &options->group_id);
    }
    return ok;
}

/* The caller releases the copy, whatever the result. */
static bool copy_member(const weir_adapter_command *command, const weir_envelope *member,
                        weir_envelope *copy, weir_error *error) {
    *copy = *member;
    weir_blob_retain(copy->properties);
    weir_blob_retain(copy->body);
    return !command->convert ||
           weir_envelope_convert(copy, (weir_charset){.ccsid = command->ccsid}, false, error);
}

static bool read_alike(weir_charset a, weir_charset b) {
    return a.ccsid == b.ccsid &&
           (!weir_charset_has_byte_order(a) ||
            weir_charset_is_little_endian(a) == weir_charset_is_little_endian(b));
}

/* The first member that is not empty gives the whole its character set. */
static bool join(weir_descriptor *whole, const weir_envelope *member, weir_buffer *body,
                 weir_error *error) {
    weir_span part = weir_blob_span(member->body);
    weir_charset charset = weir_descriptor_charset(&member->descriptor);
    if (body->length == 0) {
        whole->coded_char_set_id = charset.ccsid;
        whole->encoding = charset.encoding;
    }
    if (part.length > 0 && strcmp(whole->format, WEIR_MQFMT_STRING) == 0 &&
        !read_alike(weir_descriptor_charset(whole), charset)) {
        return weir_fail_reason(error, WEIR_MQRC_INCONSISTENT_CCSIDS,
                                "-GRP2 cannot join text in CCSIDs %d and %d without -CVT",
                                whole->coded_char_set_id, charset.ccsid);
    }
    if (part.length > WEIR_MAX_BODY_SIZE - body->length) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                                "joined by -GRP2, the group is longer than 100 MiB");
    }
    weir_buffer_append_span(body, part);
    return weir_buffer_check(body, error);
}

/* The whole is the only message of its group, so that it is complete wherever it is put. */
static bool join_all(const weir_adapter_command *command, const weir_envelope *members,
                     size_t count, weir_envelope *whole, weir_error *error) {
    *whole = (weir_envelope){members->descriptor, weir_blob_retain(members->properties), NULL};
    whole->descriptor.msg_flags |= WEIR_MQMF_LAST_MSG_IN_GROUP;
    weir_buffer body = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        weir_envelope member;
        ok = copy_member(command, &members[i], &member, error) &&
             join(&whole->descriptor, &member, &body, error);
        weir_envelope_release(&member);
    }
    whole->body = ok ? weir_blob_copy(weir_buffer_span(&body), error) : NULL;
    weir_buffer_free(&body);
    return whole->body != NULL;
}

/* The queue manager stops short of a whole group at segments that it cannot join. */
static bool check_whole(const weir_envelope *members, size_t count, weir_error *error) {
    const weir_envelope *last = &members[count - 1];
    bool in_group = last->descriptor.msg_flags & WEIR_MQMF_MSG_IN_GROUP;
    bool is_whole = ends_group(last) && !(last->descriptor.msg_flags & WEIR_MQMF_SEGMENT) &&
                    members->descriptor.offset == 0 &&
                    (!in_group || members->descriptor.msg_seq_number == 1);
    return is_whole ||
           weir_fail_reason(error, WEIR_MQRC_INCOMPLETE_GROUP,
                            "-GRP2 cannot join segments that differ in CCSID or Encoding, or "
                            "exceed 100 MiB");
}

bool weir_adapter_make(const weir_adapter_command *command, weir_adapter_block *block,
                       weir_error *error) {
    size_t count = 0;
    const weir_envelope *members = members_of(&block->members, &count);
    weir_envelope_release(&block->envelope);
    if (count == 0) {
        return true;
    }
    bool ok = (!command->join_groups || check_whole(members, count, error)) &&
              (count == 1 ? copy_member(command, members, &block->envelope, error)
                          : join_all(command, members, count, &block->envelope, error));
    if (!ok) {
        weir_envelope_release(&block->envelope);
    }
    return ok;
}

void weir_adapter_block_release(weir_adapter_block *block) {
    weir_envelopes_release(&block->members);
    weir_buffer_free(&block->members);
    weir_envelope_release(&block->envelope);
}

void weir_adapter_prepare(const weir_adapter_command *command, weir_descriptor *descriptor,
                          weir_put_options *options) {
    use_id(&command->msg_id, &descriptor->msg_id);
    use_id(&command->correl_id, &descriptor->correl_id);
    options->options &= ~((command->msg_id.given ? WEIR_MQPMO_NEW_MSG_ID : 0) |
                          (command->correl_id.given ? WEIR_MQPMO_NEW_CORREL_ID : 0));
    if (command->has_format) {
        memcpy(descriptor->format, command->format, sizeof descriptor->format);
    }
    if (command->ccsid != 0) {
        descriptor->coded_char_set_id = command->ccsid;
    }
    if (command->expiry != 0) {
        descriptor->expiry = command->expiry;
    }
    if (command->packet_size != 0) {
        options->segment_size = (size_t)command->packet_size;
    }
}
