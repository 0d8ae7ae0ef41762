/* The tree is built here, since yajl_tree_parse() crashes or leaks when an allocation fails. */
#include "json/reader.h"

#include "json/parse.h"

#include <errno.h>
#include <stdlib.h>
#include <weir/arena.h>

#define REFUSAL "this is not a JSON object"

typedef struct json_tree {
    struct yajl_val_s root;
    weir_arena arena;
} json_tree;

typedef struct open_value {
    yajl_val value;
    struct open_value *outer;
} open_value;

typedef struct tree_builder {
    json_tree *tree;
    open_value *innermost;
    const char *key;
    weir_error *error;
} tree_builder;

static void *allocate(tree_builder *self, size_t size) {
    return weir_allocated(weir_arena_allocate_zeroed(&self->tree->arena, size), self->error);
}

static char *copy(tree_builder *self, const void *text, size_t length) {
    return weir_allocated(weir_arena_copy(&self->tree->arena, (weir_span){text, length}),
                          self->error);
}

/* Gives a list of pointers with room for one more. It is full at each power of two. */
static void *with_room(tree_builder *self, void *list, size_t length) {
    if ((length & (length - 1)) != 0) {
        return list;
    }
    void *longer = allocate(self, (length > 0 ? 2 * length : 1) * sizeof(void *));
    return longer && length > 0 ? memcpy(longer, list, length * sizeof(void *)) : longer;
}

static bool add_item(tree_builder *self, yajl_val array, yajl_val item) {
    array->u.array.values = with_room(self, (void *)array->u.array.values, array->u.array.len);
    if (!array->u.array.values) {
        return false;
    }
    array->u.array.values[array->u.array.len++] = item;
    return true;
}

static bool add_member(tree_builder *self, yajl_val object, yajl_val member) {
    size_t position = object->u.object.len++;
    object->u.object.keys = with_room(self, (void *)object->u.object.keys, position);
    object->u.object.values = with_room(self, (void *)object->u.object.values, position);
    if (!object->u.object.keys || !object->u.object.values) {
        return false;
    }
    object->u.object.keys[position] = self->key;
    object->u.object.values[position] = member;
    return true;
}

static yajl_val add(tree_builder *self, yajl_type type) {
    yajl_val outer = self->innermost ? self->innermost->value : NULL;
    yajl_val value = outer ? allocate(self, sizeof *value) : &self->tree->root;
    if (!value) {
        return NULL;
    }
    value->type = type;
    bool ok = !outer || (YAJL_IS_ARRAY(outer) ? add_item : add_member)(self, outer, value);
    return ok ? value : NULL;
}

static int on_null(void *self) {
    return add(self, yajl_t_null) != NULL;
}

static int on_boolean(void *self, int is_true) {
    return add(self, is_true ? yajl_t_true : yajl_t_false) != NULL;
}

static int on_number(void *self, const char *text, size_t length) {
    yajl_val value = add(self, yajl_t_number);
    if (!value || !(value->u.number.r = copy(self, text, length))) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    value->u.number.i = strtoll(value->u.number.r, &end, 10);
    value->u.number.flags = errno == 0 && *end == '\0' ? YAJL_NUMBER_INT_VALID : 0;
    return true;
}

static int on_string(void *self, const unsigned char *text, size_t length) {
    yajl_val value = add(self, yajl_t_string);
    return value && (value->u.string = copy(self, text, length));
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    tree_builder *self = context;
    self->key = copy(self, text, length);
    return self->key != NULL;
}

static bool enter(tree_builder *self, yajl_type type) {
    yajl_val value = add(self, type);
    open_value *opened = value ? allocate(self, sizeof *opened) : NULL;
    if (opened) {
        *opened = (open_value){value, self->innermost};
        self->innermost = opened;
    }
    return opened != NULL;
}

static int on_object(void *self) {
    return enter(self, yajl_t_object);
}

static int on_array(void *self) {
    return enter(self, yajl_t_array);
}

static int on_end(void *context) {
    tree_builder *self = context;
    self->innermost = self->innermost->outer;
    return true;
}

yajl_val json_read_object(weir_span text, weir_error *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    json_tree *tree = weir_allocated(calloc(1, sizeof *tree), error);
    if (!tree) {
        return NULL;
    }
    tree_builder builder = {.tree = tree, .error = error};
    if (json_parse(text, &callbacks, &builder, REFUSAL, error) &&
        (tree->root.type == yajl_t_object || weir_fail(error, WEIR_ERROR_PARSE, REFUSAL))) {
        return &tree->root;
    }
    json_free(&tree->root);
    return NULL;
}

void json_free(yajl_val object) {
    json_tree *tree = (json_tree *)object;
    if (tree) {
        weir_arena_free(&tree->arena);
        free(tree);
    }
}

yajl_val json_member(yajl_val object, const char *name, yajl_type type) {
    return object ? yajl_tree_get(object, (const char *[]){name, NULL}, type) : NULL;
}

const char *json_text_of(yajl_val object, const char *name) {
    yajl_val member = json_member(object, name, yajl_t_string);
    return member ? member->u.string : "";
}

int64_t json_integer_of(yajl_val object, const char *name) {
    yajl_val member = json_member(object, name, yajl_t_number);
    return YAJL_IS_INTEGER(member) ? member->u.number.i : 0;
}

yajl_val json_item(yajl_val object, const char *name, size_t position) {
    yajl_val array = json_member(object, name, yajl_t_array);
    return array && position < array->u.array.len ? array->u.array.values[position] : NULL;
}
