#include "mqi/descriptor.h"

#include "mqi/fields.h"

typedef struct field {
    size_t in_md;
    size_t in_descriptor;
    size_t size; /* in the MQMD; the descriptor's texts have a terminator too */
    bool is_text;
    int set;
} field;

#define FIELD(theirs, ours, is_text, set)                                                   \
    {                                                                                       \
        offsetof(MQMD, theirs), offsetof(weir_descriptor, ours), sizeof((MQMD *)0)->theirs, \
            is_text, set                                                                    \
    }
#define PLAIN(theirs, ours, set) FIELD(theirs, ours, false, set)
#define TEXT(theirs, ours, set) FIELD(theirs, ours, true, set)

static const field fields[WEIR_DESCRIPTOR_FIELD_COUNT] = {
    PLAIN(Report, report, MQI_GENERAL),
    PLAIN(MsgType, msg_type, MQI_GENERAL),
    PLAIN(Expiry, expiry, MQI_GENERAL),
    PLAIN(Feedback, feedback, MQI_GENERAL),
    PLAIN(Encoding, encoding, MQI_GENERAL),
    PLAIN(CodedCharSetId, coded_char_set_id, MQI_GENERAL),
    TEXT(Format, format, MQI_GENERAL),
    PLAIN(Priority, priority, MQI_GENERAL),
    PLAIN(Persistence, persistence, MQI_GENERAL),
    PLAIN(MsgId, msg_id, MQI_IDS),
    PLAIN(CorrelId, correl_id, MQI_IDS),
    PLAIN(BackoutCount, backout_count, MQI_GENERAL),
    TEXT(ReplyToQ, reply_to_q, MQI_GENERAL),
    TEXT(ReplyToQMgr, reply_to_q_mgr, MQI_GENERAL),
    TEXT(UserIdentifier, user_identifier, MQI_IDENTITY),
    PLAIN(AccountingToken, accounting_token, MQI_IDENTITY),
    TEXT(ApplIdentityData, appl_identity_data, MQI_IDENTITY),
    PLAIN(PutApplType, put_appl_type, MQI_ORIGIN),
    TEXT(PutApplName, put_appl_name, MQI_ORIGIN),
    TEXT(PutDate, put_date, MQI_ORIGIN),
    TEXT(PutTime, put_time, MQI_ORIGIN),
    TEXT(ApplOriginData, appl_origin_data, MQI_ORIGIN),
    PLAIN(GroupId, group_id, MQI_POSITION),
    PLAIN(MsgSeqNumber, msg_seq_number, MQI_POSITION),
    PLAIN(Offset, offset, MQI_POSITION),
    PLAIN(MsgFlags, msg_flags, MQI_SEGMENTING),
    PLAIN(OriginalLength, original_length, MQI_SEGMENTING),
};

static int sets_in(const MQMD *md, int sets) {
    return md->Version >= MQMD_VERSION_2 ? sets : sets & ~(MQI_POSITION | MQI_SEGMENTING);
}

void mqi_read_descriptor(weir_descriptor *descriptor, const MQMD *md, int sets) {
    sets = sets_in(md, sets);
    for (const field *each = fields; each < fields + WEIR_COUNT(fields); each++) {
        if (!(each->set & sets)) {
            continue;
        }
        char *target = (char *)descriptor + each->in_descriptor;
        const char *source = (const char *)md + each->in_md;
        if (each->is_text) {
            mqi_read_text(target, source, each->size);
        } else {
            memcpy(target, source, each->size);
        }
    }
}

void mqi_write_descriptor(MQMD *md, const weir_descriptor *descriptor, int sets) {
    sets = sets_in(md, sets);
    for (const field *each = fields; each < fields + WEIR_COUNT(fields); each++) {
        if (!(each->set & sets)) {
            continue;
        }
        char *target = (char *)md + each->in_md;
        const char *source = (const char *)descriptor + each->in_descriptor;
        if (each->is_text) {
            mqi_write_text(target, each->size, source);
        } else {
            memcpy(target, source, each->size);
        }
    }
}

void mqi_copy_fields(weir_descriptor *target, const weir_descriptor *source, int sets) {
    for (const field *each = fields; each < fields + WEIR_COUNT(fields); each++) {
        if (each->set & sets) {
            memcpy((char *)target + each->in_descriptor, (const char *)source + each->in_descriptor,
                   each->size + each->is_text);
        }
    }
}

#define EXTENSION_FORMAT "MQHMDE"

/* An extension is only data if it is in a foreign byte order, or the MQMD has flags of its own. */
mqi_status mqi_absorb_extension(weir_descriptor *descriptor, weir_span *data) {
    if (strcmp(descriptor->format, EXTENSION_FORMAT) != 0 || descriptor->msg_flags != MQMF_NONE ||
        (descriptor->encoding & MQENC_INTEGER_MASK) != (MQENC_NATIVE & MQENC_INTEGER_MASK)) {
        return MQRC_NONE;
    }
    MQMDE mde;
    if (mqi_fill(&mde, sizeof mde, *data) < sizeof mde || !MQI_IS(MQMDE, &mde) ||
        mde.StrucLength != MQMDE_LENGTH_2) {
        return MQRC_MDE_ERROR;
    }
    *data = weir_span_after(*data, sizeof mde);
    descriptor->encoding = mde.Encoding;
    if (mde.CodedCharSetId != MQCCSI_INHERIT) {
        descriptor->coded_char_set_id = mde.CodedCharSetId;
    }
    MQI_READ_TEXT(descriptor->format, mde.Format);
    memcpy(&descriptor->group_id, mde.GroupId, sizeof mde.GroupId);
    descriptor->msg_seq_number = mde.MsgSeqNumber;
    descriptor->offset = mde.Offset;
    descriptor->msg_flags = mde.MsgFlags;
    descriptor->original_length = mde.OriginalLength;
    return MQRC_NONE;
}

MQMDE mqi_emit_extension(weir_descriptor *descriptor) {
    MQMDE mde = {MQMDE_DEFAULT};
    mde.Encoding = descriptor->encoding;
    mde.CodedCharSetId = descriptor->coded_char_set_id;
    MQI_WRITE_TEXT(mde.Format, descriptor->format);
    memcpy(mde.GroupId, &descriptor->group_id, sizeof mde.GroupId);
    mde.MsgSeqNumber = descriptor->msg_seq_number;
    mde.Offset = descriptor->offset;
    mde.MsgFlags = descriptor->msg_flags;
    mde.OriginalLength = descriptor->original_length;

    descriptor->encoding = MQENC_NATIVE;
    descriptor->coded_char_set_id = WEIR_CCSID_UTF8;
    memcpy(descriptor->format, EXTENSION_FORMAT, sizeof EXTENSION_FORMAT);
    return mde;
}
