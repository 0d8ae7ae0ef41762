/* Field=value, as users write it to set a field of a message or to select messages by one. */
#ifndef WEIR_HOST_FIELD_SETTING_H
#define WEIR_HOST_FIELD_SETTING_H

#include <weir/envelope.h>

typedef struct weir_field_setting {
    const weir_descriptor_field *field; /* NULL for a property */
    weir_descriptor descriptor;         /* holds the field's value */
    weir_span property;
    weir_span text;
    bool has_value; /* only a property may lack one */
} weir_field_setting;

/* The setting points into the text. */
WEIR_API bool weir_field_setting_parse(const char *text, weir_field_setting *setting,
                                       weir_error *error);

WEIR_API bool weir_field_setting_apply(const weir_field_setting *setting, weir_envelope *envelope,
                                       weir_error *error);

/* A property of any type matches the text that spells its value. */
WEIR_API bool weir_field_setting_matches(const weir_field_setting *setting,
                                         const weir_descriptor *descriptor, weir_span properties);

#endif
