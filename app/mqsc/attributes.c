#include "mqsc/attributes.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <weir/text.h>

enum {
    LARGEST_COUNT = 999999999,
    HOLDERS = MQSC_OF_LOCAL | MQSC_OF_MODEL,
    COUNTED = MQSC_OF_LOCAL | MQSC_OF_STATUS,
};

static const mqsc_choice inhibits[] = {{"ENABLED", 0}, {"DISABLED", 1}, {0}};
static const mqsc_choice sharing[] = {{"SHARE", 1}, {"NOSHARE", 0}, {0}};
static const mqsc_choice persistences[] = {
    {"YES", WEIR_MQPER_PERSISTENT},
    {"NO", WEIR_MQPER_NOT_PERSISTENT},
    {0},
};
static const mqsc_choice input_options[] = {
    {"SHARED", WEIR_MQOO_INPUT_SHARED},
    {"EXCL", WEIR_MQOO_INPUT_EXCLUSIVE},
    {0},
};
static const mqsc_choice sequences[] = {
    {"PRIORITY", WEIR_MQMDS_PRIORITY},
    {"FIFO", WEIR_MQMDS_FIFO},
    {0},
};
static const mqsc_choice property_controls[] = {
    {"COMPAT", WEIR_MQPROP_COMPATIBILITY},
    {"NONE", WEIR_MQPROP_NONE},
    {"ALL", WEIR_MQPROP_ALL},
    {"FORCE", WEIR_MQPROP_FORCE_MQRFH2},
    {0},
};
static const mqsc_choice definition_types[] = {
    {"TEMPDYN", WEIR_MQQDT_TEMPORARY_DYNAMIC},
    {"PERMDYN", WEIR_MQQDT_PERMANENT_DYNAMIC},
    {"PREDEFINED", WEIR_MQQDT_PREDEFINED},
    {0},
};

#define SETTING(member, objects)                                                      \
    .offset = offsetof(weir_queue_status, definition.member), .shown_for = (objects), \
    .set_for = (objects)
#define STATUS(member, objects) \
    .offset = offsetof(weir_queue_status, member), .shown_for = (objects)

const mqsc_attribute mqsc_attributes[] = {
    {"BOQNAME", MQSC_QUEUE_NAME, SETTING(backout_queue, HOLDERS)},
    {"BOTHRESH", MQSC_NUMBER, SETTING(backout_threshold, HOLDERS), .largest = LARGEST_COUNT},
    {"CURDEPTH", MQSC_NUMBER, STATUS(depth, COUNTED)},
    {"DEFPRTY", MQSC_NUMBER, SETTING(default_priority, MQSC_OF_QUEUES), .largest = 9},
    {"DEFPSIST", MQSC_CHOICE, SETTING(default_persistence, MQSC_OF_QUEUES),
     .choices = persistences},
    {"DEFSOPT", MQSC_CHOICE, SETTING(default_input_option, HOLDERS), .choices = input_options},
    {"DEFTYPE", MQSC_CHOICE, STATUS(definition.definition_type, HOLDERS), .set_for = MQSC_OF_MODEL,
     .choices = definition_types},
    {"DESCR", MQSC_TEXT, SETTING(description, MQSC_OF_QUEUES),
     .largest = sizeof weir_default_queue.description - 1},
    {"GET", MQSC_CHOICE, SETTING(inhibit_get, MQSC_OF_QUEUES), .choices = inhibits},
    {"IPPROCS", MQSC_NUMBER, STATUS(readers, COUNTED)},
    {"MAXDEPTH", MQSC_NUMBER, SETTING(max_depth, HOLDERS), .largest = LARGEST_COUNT},
    {"MAXMSGL", MQSC_NUMBER, SETTING(max_message_length, HOLDERS), .largest = WEIR_MAX_BODY_SIZE},
    {"MSGDLVSQ", MQSC_CHOICE, SETTING(delivery_sequence, HOLDERS), .choices = sequences},
    {"OPPROCS", MQSC_NUMBER, STATUS(writers, COUNTED)},
    {"PROPCTL", MQSC_CHOICE, SETTING(property_control, MQSC_OF_QUEUES),
     .choices = property_controls},
    {"PUT", MQSC_CHOICE, SETTING(inhibit_put, MQSC_OF_QUEUES), .choices = inhibits},
    {"SHARE", MQSC_SWITCH, SETTING(shareable, HOLDERS), .choices = sharing,
     .other_name = "NOSHARE"},
    {"TARGET", MQSC_QUEUE_NAME, SETTING(target, MQSC_OF_ALIAS), .other_name = "TARGQ"},
    {"UNCOM", MQSC_UNCOMMITTED, STATUS(uncommitted, MQSC_OF_STATUS)},
    {0},
};

const char *mqsc_type_name(int64_t type) {
    return type == WEIR_MQQT_LOCAL   ? "QLOCAL"
           : type == WEIR_MQQT_MODEL ? "QMODEL"
           : type == WEIR_MQQT_ALIAS ? "QALIAS"
                                     : "QUEUE";
}

const mqsc_attribute *mqsc_attribute_find(const char *keyword) {
    for (const mqsc_attribute *each = mqsc_attributes; each->name; each++) {
        if (strcmp(keyword, each->name) == 0 ||
            (each->other_name && strcmp(keyword, each->other_name) == 0)) {
            return each;
        }
    }
    return NULL;
}

bool mqsc_attribute_refuse(const char *keyword, int objects, const char *object_name,
                           weir_error *error) {
    const mqsc_attribute *known = mqsc_attribute_find(keyword);
    if (known && (known->shown_for & objects)) {
        return mqsc_fail_syntax(error, "%s of a %s cannot be set", keyword, object_name);
    }
    weir_suggestion nearest = {.wanted = weir_span_of(keyword)};
    for (const mqsc_attribute *each = mqsc_attributes; each->name && !known; each++) {
        if (each->shown_for & objects) {
            weir_suggest(&nearest, each->name);
        }
    }
    return mqsc_fail_syntax(error, "%s is not an attribute of a %s%s", keyword, object_name,
                            nearest.hint);
}

static bool parse_choice(const mqsc_attribute *attribute, const char *value, int64_t *number,
                         weir_error *error) {
    char names[MQSC_VALUE_SIZE] = "";
    size_t length = 0;
    for (const mqsc_choice *each = attribute->choices; each->name; each++) {
        if (strcasecmp(value, each->name) == 0) {
            *number = each->value;
            return true;
        }
        const char *separator = length == 0 ? "" : each[1].name ? ", " : " or ";
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s%s", separator, each->name);
    }
    return mqsc_fail_syntax(error, "%s can be %s, not '%s'", attribute->name, names, value);
}

bool mqsc_attribute_parse(const mqsc_attribute *attribute, const char *value, int64_t *number,
                          weir_error *error) {
    if (attribute->choices) {
        return parse_choice(attribute, value, number, error);
    }
    *number = 0;
    return (attribute->form == MQSC_UNCOMMITTED && strcmp(value, "NO") == 0) ||
           weir_parse_integer(weir_span_of(value), number, error) ||
           mqsc_fail_syntax(error, "%s takes a whole number, not '%s'", attribute->name, value);
}

static bool set_number(const mqsc_attribute *attribute, const char *value, char *place,
                       weir_error *error) {
    int64_t number = 0;
    if (!mqsc_attribute_parse(attribute, value, &number, error)) {
        return false;
    }
    if (attribute->form == MQSC_NUMBER && (number < 0 || number > attribute->largest)) {
        return mqsc_fail_syntax(error, "%s can be from 0 to %" PRId64 ", not %s", attribute->name,
                                attribute->largest, value);
    }
    memcpy(place, &number, sizeof number);
    return true;
}

bool mqsc_attribute_set(const mqsc_attribute *attribute, const mqsc_word *word,
                        weir_queue_status *queue, weir_error *error) {
    char *place = (char *)queue + attribute->offset;
    if (attribute->form == MQSC_SWITCH) {
        return word->has_value ? mqsc_fail_syntax(error, "%s takes no value", word->keyword)
                               : set_number(attribute, word->keyword, place, error);
    }
    char value[MQSC_VALUE_SIZE];
    if (!mqsc_word_value(word, value, error)) {
        return false;
    }
    weir_span text = weir_span_of(value);
    if (attribute->form == MQSC_QUEUE_NAME) {
        return (text.length == 0 || weir_queue_name_check(text, error)) &&
               weir_span_copy(text, place, WEIR_QUEUE_NAME_LENGTH + 1);
    }
    if (attribute->form == MQSC_TEXT) {
        return weir_span_copy(text, place, (size_t)attribute->largest + 1) ||
               mqsc_fail_syntax(error, "%s has %zu bytes, and can have %" PRId64, attribute->name,
                                text.length, attribute->largest);
    }
    return set_number(attribute, value, place, error);
}

int64_t mqsc_attribute_number(const mqsc_attribute *attribute, const weir_queue_status *queue) {
    int64_t number;
    memcpy(&number, (const char *)queue + attribute->offset, sizeof number);
    return attribute->form == MQSC_UNCOMMITTED ? number + queue->held : number;
}

void mqsc_attribute_show(const mqsc_attribute *attribute, const weir_queue_status *queue,
                         char value[MQSC_VALUE_SIZE]) {
    if (attribute->form == MQSC_TEXT || attribute->form == MQSC_QUEUE_NAME) {
        weir_span_copy(weir_span_of((const char *)queue + attribute->offset), value,
                       MQSC_VALUE_SIZE);
        return;
    }
    int64_t number = mqsc_attribute_number(attribute, queue);
    const char *name = attribute->form == MQSC_UNCOMMITTED && number == 0 ? "NO" : NULL;
    for (const mqsc_choice *each = attribute->choices; each && each->name; each++) {
        name = each->value == number ? each->name : name;
    }
    if (name) {
        weir_span_copy(weir_span_of(name), value, MQSC_VALUE_SIZE);
    } else {
        snprintf(value, MQSC_VALUE_SIZE, "%" PRId64, number);
    }
}
