#include "compiler/modules.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <weir/charset.h>

static bool append_relative_path(weir_span name, weir_buffer *path) {
    bool after_separator = true;
    for (size_t i = 0; i < name.length; i++) {
        unsigned char character = (unsigned char)name.data[i];
        bool is_separator = character == '.' || character == '/';
        if (is_separator ? after_separator : iscntrl(character)) {
            return false;
        }
        weir_buffer_append(path, is_separator ? "/" : &name.data[i], 1);
        after_separator = is_separator;
    }
    weir_buffer_append_text(path, ".lua");
    return !after_separator;
}

static bool check_inside(const char *directory, const char *path, weir_error *error) {
    char real_directory[PATH_MAX];
    char real_path[PATH_MAX];
    if (!realpath(directory, real_directory) || !realpath(path, real_path)) {
        return weir_fail_errno(error, "cannot read %s", path);
    }
    weir_span rest = weir_span_of(real_path);
    return (weir_span_skip(&rest, real_directory) &&
            (rest.data[0] == '/' || rest.data[-1] == '/')) ||
           weir_fail(error, WEIR_ERROR_SCRIPT, "%s is a link to a file outside the project", path);
}

bool module_read(const char *directory, weir_span name, weir_buffer *path, weir_buffer *text,
                 weir_error *error) {
    if (!directory) {
        return weir_fail(error, WEIR_ERROR_SCRIPT, "there is no project folder to look in");
    }
    if (strcmp(directory, ".") != 0) {
        bool ends_in_slash = directory[0] != '\0' && directory[strlen(directory) - 1] == '/';
        weir_buffer_format(path, "%s%s", directory, ends_in_slash ? "" : "/");
    }
    if (!append_relative_path(name, path)) {
        return weir_fail(
            error, WEIR_ERROR_SCRIPT,
            "a module is named from the project's folder down, as lib.money is for lib/money.lua");
    }
    return weir_buffer_check(path, error) &&
           check_inside(directory, weir_buffer_text(path), error) &&
           weir_read_text_file(weir_buffer_text(path), text, error);
}
