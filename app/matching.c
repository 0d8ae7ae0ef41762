#include "matching.h"

#include "command_line.h"

#include <weir/host/field_setting.h>

bool matching_apply(const char *const *matches, weir_open_options *open, weir_get_options *get,
                    weir_error *error) {
    open->conditions = matches;
    open->condition_count = count_strings(matches);
    for (size_t i = 0; i < open->condition_count; i++) {
        weir_field_setting match;
        if (!weir_field_setting_parse(matches[i], &match, error)) {
            weir_error_prefix(error, "--match");
            return false;
        }
        if (!weir_id_is_zero(&match.descriptor.msg_id)) {
            get->msg_id = match.descriptor.msg_id;
        }
        if (!weir_id_is_zero(&match.descriptor.correl_id)) {
            get->correl_id = match.descriptor.correl_id;
        }
        if (!weir_id_is_zero(&match.descriptor.group_id)) {
            get->group_id = match.descriptor.group_id;
        }
    }
    return true;
}
