#include <weir/host/field_setting.h>

static const weir_descriptor_field *find_ignoring_case(weir_span name, weir_error *error) {
    for (size_t i = 0; i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
        if (weir_span_is_ignoring_case(name, weir_descriptor_fields[i].name)) {
            return &weir_descriptor_fields[i];
        }
    }
    return weir_descriptor_find(name, error);
}

bool weir_field_setting_parse(const char *text, weir_field_setting *setting, weir_error *error) {
    *setting = (weir_field_setting){.descriptor = weir_default_descriptor};
    weir_span name;
    setting->has_value = weir_span_split(weir_span_of(text), '=', &name, &setting->text);
    if (weir_span_skip(&name, "Properties.") && name.length > 0) {
        setting->property = name;
        return true;
    }
    if (!setting->has_value) {
        return weir_fail(error, WEIR_ERROR_INVALID, "'%s' is not of the form Field=value", text);
    }
    weir_span_skip(&name, "MQMD.");
    setting->field = find_ignoring_case(name, error);
    return setting->field && weir_descriptor_set(&setting->descriptor, setting->field,
                                                 weir_text_value(setting->text), error);
}

bool weir_field_setting_apply(const weir_field_setting *setting, weir_envelope *envelope,
                              weir_error *error) {
    const weir_descriptor_field *field = setting->field;
    if (!field) {
        return weir_envelope_set_property(envelope, setting->property,
                                          weir_text_value(setting->text), error);
    }
    memcpy((char *)&envelope->descriptor + field->offset,
           (const char *)&setting->descriptor + field->offset, field->size);
    return true;
}

static bool is_spelled(weir_value value, weir_span text) {
    if (value.kind == WEIR_VALUE_TEXT) {
        return weir_span_equal(value.span, text);
    }
    weir_buffer spelled = {0};
    weir_value_format(&spelled, value);
    bool equal = !spelled.failed && weir_span_equal(weir_buffer_span(&spelled), text);
    weir_buffer_free(&spelled);
    return equal;
}

bool weir_field_setting_matches(const weir_field_setting *setting,
                                const weir_descriptor *descriptor, weir_span properties) {
    if (!setting->field) {
        weir_value value = weir_properties_find(properties, setting->property);
        return value.kind != WEIR_VALUE_NONE &&
               (!setting->has_value || is_spelled(value, setting->text));
    }
    weir_value actual = weir_descriptor_get(descriptor, setting->field);
    weir_value wanted = weir_descriptor_get(&setting->descriptor, setting->field);
    return actual.kind == WEIR_VALUE_INTEGER ? actual.integer == wanted.integer
                                             : weir_span_equal(actual.span, wanted.span);
}
