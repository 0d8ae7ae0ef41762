/* Reading the paths that flow files hold. */
#include "message/path.h"

#include <ctype.h>
#include <weir/host/esql.h>

typedef struct path_reader {
    weir_span rest;
    weir_arena *arena;
    weir_error *error;
} path_reader;

static bool fail_expected(const path_reader *reader, const char *expected) {
    if (reader->rest.length == 0) {
        return weir_fail(reader->error, WEIR_ERROR_PATH, "expected %s at the end", expected);
    }
    return weir_fail(reader->error, WEIR_ERROR_PATH, "expected %s at '%.*s'", expected,
                     WEIR_SPAN_ARGS(reader->rest));
}

static bool is_name_byte(unsigned char c, bool is_first) {
    return c >= 0x80 || isalnum(c) || c == '_' || (is_first ? c == '@' : c == '-' || c == ':');
}

static weir_span take(path_reader *reader, size_t length) {
    weir_span taken = {reader->rest.data, length};
    reader->rest = weir_span_after(reader->rest, length);
    return taken;
}

static weir_span take_name(path_reader *reader) {
    size_t length = 0;
    while (length < reader->rest.length &&
           is_name_byte((unsigned char)reader->rest.data[length], length == 0)) {
        length++;
    }
    return take(reader, length);
}

/* After the opening quote. A backslash makes the next character literal. */
static bool read_quoted(path_reader *reader, const char *end, weir_span *name) {
    char *text = weir_arena_allocate(reader->arena, reader->rest.length);
    if (!text) {
        return weir_fail_memory(reader->error);
    }
    *name = (weir_span){text, 0};
    while (!weir_span_skip(&reader->rest, end)) {
        weir_span_skip(&reader->rest, "\\");
        if (reader->rest.length == 0) {
            return fail_expected(reader, end);
        }
        text[name->length++] = take(reader, 1).data[0];
    }
    return true;
}

static bool read_name(path_reader *reader, weir_span *name) {
    if (weir_span_skip(&reader->rest, "[\"")) {
        return read_quoted(reader, "\"]", name);
    }
    if (weir_span_skip(&reader->rest, "['")) {
        return read_quoted(reader, "']", name);
    }
    if (!weir_span_skip(&reader->rest, ".")) {
        return fail_expected(reader, ".name or [\"name\"]");
    }
    *name = take_name(reader);
    return (name->length > 0 && !weir_span_is(*name, "@")) || fail_expected(reader, "a name");
}

static bool starts_position(weir_span rest) {
    return weir_span_skip(&rest, "[") && !weir_span_skip(&rest, "\"") &&
           !weir_span_skip(&rest, "'");
}

static bool read_position(path_reader *reader, size_t *position) {
    if (!starts_position(reader->rest)) {
        return true;
    }
    weir_span rest = weir_span_after(reader->rest, 1);
    weir_span digits;
    int64_t number = 0;
    if (!weir_span_split(rest, ']', &digits, &rest) ||
        !weir_parse_integer(digits, &number, reader->error) || number < 1) {
        return fail_expected(reader, "a position from 1, such as [2],");
    }
    reader->rest = rest;
    *position = (size_t)number;
    return true;
}

static bool read_steps(path_reader *reader, path_step **link) {
    for (bool is_first = true; reader->rest.length > 0; is_first = false) {
        path_step *step = weir_arena_allocate_zeroed(reader->arena, sizeof *step);
        if (!step) {
            return weir_fail_memory(reader->error);
        }
        bool has_name = is_first || !starts_position(reader->rest);
        if ((has_name && !read_name(reader, &step->name)) ||
            !read_position(reader, &step->position)) {
            return false;
        }
        *link = step;
        link = &step->next;
    }
    return true;
}

static bool read_tree(path_reader *reader, weir_path *path) {
    static const struct {
        const char *name;
        weir_field (*tree)(weir_message *message);
    } trees[] = {
        {"Root", weir_message_root},
        {"Local", weir_message_local},
        {"Environment", weir_message_environment},
    };
    weir_suggestion nearest = {.wanted = take_name(reader)};
    for (size_t i = 0; i < WEIR_COUNT(trees); i++) {
        if (weir_span_is(nearest.wanted, trees[i].name)) {
            path->tree = trees[i].tree;
            return true;
        }
        weir_suggest(&nearest, trees[i].name);
    }
    weir_suggest_for_esql(&nearest);
    return weir_fail(reader->error, WEIR_ERROR_PATH,
                     "it must start with Root, Local or Environment%s", nearest.hint);
}

/* Refuses now the names that could never be found under Root. */
static bool check_names(weir_path *path, weir_error *error) {
    if (path->tree != weir_message_root || !path->steps) {
        return true;
    }
    if (!weir_root_resolve(path->steps->name, &path->under_root, error)) {
        return false;
    }
    const path_step *step = path->steps->next;
    if (path->under_root.kind == ROOT_MQMD) {
        return !step || weir_descriptor_find(step->name, error);
    }
    for (; step; step = step->next) {
        written_name name = {step->name, path->namespaces};
        name_selector selector;
        if (!selector_parse(path->under_root.domain, &name, &selector, error)) {
            return false;
        }
    }
    return true;
}

static bool keep_namespaces(weir_path *path, const weir_namespace *namespaces, weir_arena *arena) {
    for (const weir_namespace **link = &path->namespaces; namespaces;
         namespaces = namespaces->next) {
        weir_namespace *copy = weir_arena_allocate_zeroed(arena, sizeof *copy);
        if (!copy || !(copy->prefix = weir_arena_copy(arena, weir_span_of(namespaces->prefix))) ||
            !(copy->uri = weir_arena_copy(arena, weir_span_of(namespaces->uri)))) {
            return false;
        }
        *link = copy;
        link = &copy->next;
    }
    return true;
}

const weir_path *weir_path_compile(weir_span text, const weir_namespace *namespaces,
                                   weir_arena *arena, weir_error *error) {
    text = weir_span_trim(text);
    weir_path *path = weir_arena_allocate_zeroed(arena, sizeof *path);
    if (!path || !(path->text = weir_arena_copy(arena, text)) ||
        !keep_namespaces(path, namespaces, arena)) {
        return weir_allocated(NULL, error);
    }
    path_reader reader = {.rest = {path->text, text.length}, .arena = arena, .error = error};
    if (!read_tree(&reader, path) || !read_steps(&reader, &path->steps) ||
        !check_names(path, error)) {
        weir_error_prefix(error, "the path '%s'", path->text);
        return NULL;
    }
    return path;
}
