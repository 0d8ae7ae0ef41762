#include "admin/token_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weir/charset.h>
#include <weir/text.h>

#define DRAFT_FILE TOKEN_FILE ".new"

enum {
    RANDOM_BYTES = 32,
    SHORTEST_TOKEN = 16,
};

bool token_parse(weir_span text, const char *source, char token[TOKEN_SIZE], weir_error *error) {
    text = weir_span_trim(text);
    bool ok = text.length >= SHORTEST_TOKEN && weir_is_ascii_word(text) &&
              weir_span_copy(text, token, TOKEN_SIZE);
    return ok || weir_fail(error, WEIR_ERROR_INVALID,
                           "%s must hold a token: %d to %d ASCII characters, with no spaces",
                           source, SHORTEST_TOKEN, TOKEN_SIZE - 1);
}

bool token_read(const char *path, char token[TOKEN_SIZE], weir_error *error) {
    weir_buffer text = {0};
    bool ok = weir_read_text_file(path, &text, error) &&
              token_parse(weir_buffer_span(&text), path, token, error);
    weir_buffer_free(&text);
    return ok;
}

/* A crash leaves the whole file or none. */
static bool save(int folder, weir_span text) {
    unlinkat(folder, DRAFT_FILE, 0);
    int file = openat(folder, DRAFT_FILE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        return false;
    }
    bool ok = write(file, text.data, text.length) == (ssize_t)text.length && fsync(file) == 0;
    close(file);
    return ok && renameat(folder, DRAFT_FILE, folder, TOKEN_FILE) == 0 && fsync(folder) == 0;
}

static bool generate(int folder, const char *path, weir_error *error) {
    char bytes[RANDOM_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return weir_fail_errno(error, "cannot make a token");
    }
    weir_buffer text = {0};
    weir_hex_encode(&text, (weir_span){bytes, sizeof bytes});
    weir_buffer_append_byte(&text, '\n');
    bool ok = weir_buffer_check(&text, error) && (save(folder, weir_buffer_span(&text)) ||
                                                  weir_fail_errno(error, "cannot write %s", path));
    weir_buffer_free(&text);
    return ok;
}

bool token_provide(const data_directory *directory, char token[TOKEN_SIZE], weir_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" TOKEN_FILE, directory->path);
    struct stat about = {0};
    if (stat(path, &about) != 0 && errno == ENOENT &&
        !generate(directory->descriptor, path, error)) {
        return false;
    }
    if (about.st_mode & (S_IRWXG | S_IRWXO)) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "%s is open to other users; chmod it to 600, or remove it to have a new "
                         "token made",
                         path);
    }
    return token_read(path, token, error);
}
