#include "server/bundle.h"

#include "json/reader.h"
#include "json/writer.h"

#include <limits.h>

enum {
    MOST_FILES = 20000,
    MOST_MEBIBYTES = 64,
};

static bool check_path(const char *path, weir_error *error) {
    weir_span rest = weir_span_of(path);
    bool is_sound = rest.length < PATH_MAX / 2 && weir_is_utf8(rest);
    while (weir_span_skip(&rest, "../")) {
    }
    for (bool has_more = true; is_sound && has_more;) {
        weir_span step;
        has_more = weir_span_split(rest, '/', &step, &rest);
        is_sound = step.length > 0 && !weir_span_is(step, ".") && !weir_span_is(step, "..");
    }
    return is_sound ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "'%s' is not a plain UTF-8 path from the project's folder to a file", path);
}

/* Where the path is, or would go. */
static size_t find(const bundle *self, const char *path, bool *is_there) {
    size_t low = 0;
    for (size_t high = bundle_count(self); low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(bundle_at(self, middle)->path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *is_there = low < bundle_count(self) && strcmp(bundle_at(self, low)->path, path) == 0;
    return low;
}

bool bundle_add(bundle *self, const char *path, weir_span content, weir_error *error) {
    bool is_there = false;
    size_t index = find(self, path, &is_there);
    if (is_there || !check_path(path, error)) {
        return is_there;
    }
    if (bundle_count(self) == MOST_FILES || self->size + content.length > (size_t)MOST_MEBIBYTES
                                                                              << 20) {
        return weir_fail(error, WEIR_ERROR_LIMIT,
                         "with %s, the project has more than %d files or %d MiB", path, MOST_FILES,
                         MOST_MEBIBYTES);
    }
    bundle_file added = {weir_arena_copy(&self->arena, weir_span_of(path)),
                         {weir_arena_copy(&self->arena, content), content.length}};
    if (!added.path || !added.content.data || !weir_buffer_reserve(&self->files, sizeof added)) {
        return weir_fail_memory(error);
    }
    bundle_file *place = (bundle_file *)self->files.data + index;
    memmove(place + 1, place, (bundle_count(self) - index) * sizeof added);
    *place = added;
    self->files.length += sizeof added;
    self->size += content.length;
    return true;
}

bool bundle_fill_from(bundle *self, const bundle *other, weir_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < bundle_count(other); i++) {
        ok = bundle_add(self, bundle_at(other, i)->path, bundle_at(other, i)->content, error);
    }
    return ok;
}

void bundle_remove(bundle *self, const char *path) {
    bool is_there = false;
    size_t index = find(self, path, &is_there);
    if (is_there) {
        bundle_file *place = (bundle_file *)self->files.data + index;
        self->size -= place->content.length;
        self->files.length -= sizeof *place;
        memmove(place, place + 1, (bundle_count(self) - index) * sizeof *place);
    }
}

bool bundle_has_same_files(const bundle *a, const bundle *b) {
    bool is_same = bundle_count(a) == bundle_count(b);
    for (size_t i = 0; is_same && i < bundle_count(a); i++) {
        is_same = strcmp(bundle_at(a, i)->path, bundle_at(b, i)->path) == 0 &&
                  weir_span_equal(bundle_at(a, i)->content, bundle_at(b, i)->content);
    }
    return is_same;
}

void bundle_write(const bundle *self, weir_buffer *text) {
    yajl_gen json = json_writer_new(text);
    if (!json) {
        return;
    }
    weir_buffer encoded = {0};
    yajl_gen_map_open(json);
    json_integer_member(json, "version", self->version);
    json_integer_member(json, "time", self->time);
    json_key(json, "files");
    yajl_gen_map_open(json);
    for (size_t i = 0; i < bundle_count(self); i++) {
        encoded.length = 0;
        weir_base64_encode(&encoded, bundle_at(self, i)->content);
        json_key(json, bundle_at(self, i)->path);
        json_text(json, weir_buffer_span(&encoded));
    }
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
    text->failed |= encoded.failed;
    weir_buffer_free(&encoded);
}

static bool read_files(bundle *self, yajl_val files, weir_error *error) {
    weir_buffer content = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->u.object.len; i++) {
        const char *path = files->u.object.keys[i];
        const char *encoded = YAJL_GET_STRING(files->u.object.values[i]);
        content.length = 0;
        ok = ((encoded && weir_base64_decode(&content, weir_span_of(encoded))) ||
              weir_fail(error, WEIR_ERROR_INVALID, "the content of %s is not base64", path)) &&
             weir_buffer_check(&content, error) &&
             bundle_add(self, path, weir_buffer_span(&content), error);
    }
    weir_buffer_free(&content);
    return ok;
}

bool bundle_read(bundle *self, weir_span json, weir_error *error) {
    yajl_val tree = json_read_object(json, error);
    if (!tree) {
        return false;
    }
    yajl_val files = json_member(tree, "files", yajl_t_object);
    self->version = json_integer_of(tree, "version");
    self->time = json_integer_of(tree, "time");
    bool ok = files ? read_files(self, files, error)
                    : weir_fail(error, WEIR_ERROR_INVALID, "a project needs the object 'files'");
    json_free(tree);
    return ok;
}

void bundle_free(bundle *self) {
    weir_buffer_free(&self->files);
    weir_arena_free(&self->arena);
    *self = (bundle){0};
}
