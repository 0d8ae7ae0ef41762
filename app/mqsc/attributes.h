/* The attributes of a queue that Weir has, by their MQSC names. */
#ifndef WEIR_APP_MQSC_ATTRIBUTES_H
#define WEIR_APP_MQSC_ATTRIBUTES_H

#include "mqsc/statement.h"

#include <weir/queue.h>

typedef enum mqsc_form {
    MQSC_NUMBER,
    MQSC_TEXT,
    MQSC_QUEUE_NAME,
    MQSC_CHOICE,
    MQSC_SWITCH,     /* a choice that is a keyword alone, as SHARE and NOSHARE are */
    MQSC_UNCOMMITTED /* NO, or how many gets and puts */
} mqsc_form;

/* The objects that have an attribute. A queue's bit is 1 << its type. */
enum {
    MQSC_OF_STATUS = 1,
    MQSC_OF_LOCAL = 1 << WEIR_MQQT_LOCAL,
    MQSC_OF_MODEL = 1 << WEIR_MQQT_MODEL,
    MQSC_OF_ALIAS = 1 << WEIR_MQQT_ALIAS,
    MQSC_OF_QUEUES = MQSC_OF_LOCAL | MQSC_OF_MODEL | MQSC_OF_ALIAS,
};

typedef struct mqsc_choice {
    const char *name;
    int64_t value;
} mqsc_choice;

typedef struct mqsc_attribute {
    const char *name;
    mqsc_form form;
    size_t offset; /* in a weir_queue_status */
    int shown_for;
    int set_for;
    int64_t largest;            /* number, or length of text */
    const mqsc_choice *choices; /* the last has no name */
    const char *other_name;
} mqsc_attribute;

/* In the order that DISPLAY shows them. The last has no name. */
extern const mqsc_attribute mqsc_attributes[];

/* NULL if there is none. */
const mqsc_attribute *mqsc_attribute_find(const char *keyword);

/* Fails, naming a keyword that is no attribute of these objects, and the nearest that is. */
bool mqsc_attribute_refuse(const char *keyword, int objects, const char *object_name,
                           weir_error *error);

bool mqsc_attribute_set(const mqsc_attribute *attribute, const mqsc_word *word,
                        weir_queue_status *queue, weir_error *error);
void mqsc_attribute_show(const mqsc_attribute *attribute, const weir_queue_status *queue,
                         char value[MQSC_VALUE_SIZE]);

/* Of any attribute that is not text. */
int64_t mqsc_attribute_number(const mqsc_attribute *attribute, const weir_queue_status *queue);

/* The number that a value of such an attribute stands for. */
bool mqsc_attribute_parse(const mqsc_attribute *attribute, const char *value, int64_t *number,
                          weir_error *error);

/* QLOCAL, QMODEL or QALIAS; for any other type, QUEUE. */
const char *mqsc_type_name(int64_t type);

#endif
