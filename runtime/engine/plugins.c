/* Node types in shared libraries: users' plugins, and Weir's own modules. */
#include "engine/registry.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <weir/host/connector.h>

#define ENTRY_SYMBOL "weir_plugin_nodes"
#define MODULE_FOLDER "weir/nodes"
#define CONNECTOR_FOLDER "weir/connectors"
#define MODULE_SUFFIX ".so"

typedef const weir_node_type *const *type_list;

/* The dynamic linker starts its message with the file's name, which the caller shows already. */
static void describe_load_failure(const char *file, weir_error *error) {
    weir_span cause = weir_span_of(dlerror());
    if (weir_span_skip(&cause, file)) {
        weir_span_skip(&cause, ": ");
    }
    weir_error_set(error, WEIR_ERROR_INVALID, "cannot be loaded as a shared library: %.*s",
                   WEIR_SPAN_ARGS(cause));
}

/* The dynamic linker dies of SIGBUS on a file that was only partly copied. A whole one reaches the
 * end of its section table. Any other fault is left for the linker to name. */
static bool check_whole(const char *file, weir_error *error) {
    FILE *stream = fopen(file, "rbe");
    if (!stream) {
        return true;
    }
    ElfW(Ehdr) header;
    struct stat about;
    bool is_cut = fread(&header, sizeof header, 1, stream) == 1 &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                  header.e_ehsize == sizeof header && fstat(fileno(stream), &about) == 0 &&
                  (size_t)about.st_size < header.e_shoff + header.e_shnum * sizeof(ElfW(Shdr));
    fclose(stream);
    return !is_cut || weir_fail(error, WEIR_ERROR_INVALID, "is a library that has been cut short");
}

/* Every symbol is bound now, so that a missing one stops the load and never a message. */
static void *open_shared(weir_registry *registry, const char *file, weir_error *error) {
    if (!check_whole(file, error) ||
        !weir_buffer_make_room(&registry->libraries, sizeof(void *), error)) {
        return NULL;
    }
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        describe_load_failure(file, error);
        return NULL;
    }
    weir_buffer_append(&registry->libraries, &library, sizeof library);
    return library;
}

static type_list open_library(weir_registry *registry, const char *file, weir_error *error) {
    void *library = open_shared(registry, file, error);
    if (!library) {
        return NULL;
    }
    type_list types = dlsym(library, ENTRY_SYMBOL);
    if (!types || !types[0]) {
        weir_error_set(error, WEIR_ERROR_INVALID,
                       "has no node types in a symbol " ENTRY_SYMBOL
                       "; name them with WEIR_PLUGIN() from <weir/node.h>");
        return NULL;
    }
    return types;
}

void weir_registry_add_plugin(weir_registry *registry, const char *file, weir_reporter *errors) {
    weir_error error;
    type_list types = open_library(registry, file, &error);
    if (!types) {
        weir_report(errors, file, 0, "%s", error.text);
    }
    for (; types && *types; types++) {
        if (!weir_registry_add_from(registry, *types, file, &error)) {
            weir_report(errors, file, 0, "%s", error.text);
        }
    }
}

static const weir_node_type *load_module(weir_registry *registry, const weir_registered *entry,
                                         weir_error *error) {
    type_list types = open_library(registry, entry->file, error);
    if (!types) {
        return NULL;
    }
    while (*types && strcmp((*types)->name, entry->name) != 0) {
        types++;
    }
    if (!*types) {
        weir_error_set(error, WEIR_ERROR_INVALID, "the module has no type named like its file");
    }
    return *types && node_type_check(*types, error) ? *types : NULL;
}

const weir_node_type *weir_registry_type(weir_registry *registry, weir_registered *entry,
                                         weir_error *error) {
    if (!entry->type && !(entry->type = load_module(registry, entry, error))) {
        weir_error_prefix(error, "%s", entry->file);
    }
    return entry->type;
}

static int is_module(const struct dirent *entry) {
    const char *suffix = strchr(entry->d_name, '.');
    return suffix && suffix != entry->d_name && strcmp(suffix, MODULE_SUFFIX) == 0;
}

static bool add_module(weir_registry *registry, const char *folder, char *name, weir_error *error) {
    weir_buffer file = {0};
    weir_buffer_format(&file, "%s/%s", folder, name);
    name[strlen(name) - strlen(MODULE_SUFFIX)] = '\0';
    weir_registered entry = {.name = name, .file = weir_buffer_text(&file)};
    bool ok = weir_buffer_check(&file, error) && registry_insert(registry, entry, error);
    weir_buffer_free(&file);
    return ok;
}

static bool add_modules_in(weir_registry *registry, const char *folder, weir_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_module, alphasort);
    bool ok = count >= 0 || errno == ENOENT || weir_fail_errno(error, "cannot read %s", folder);
    for (int i = 0; i < count; i++) {
        ok = ok && add_module(registry, folder, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool weir_installed_path(const char *name, weir_buffer *path, weir_error *error) {
    static const char inside_libweir = 0;
    Dl_info library;
    if (!dladdr(&inside_libweir, &library)) {
        return weir_fail(error, WEIR_ERROR_SYSTEM, "cannot find where libweir is");
    }
    const char *slash = strrchr(library.dli_fname, '/');
    weir_buffer_append(path, library.dli_fname,
                       slash ? (size_t)(slash + 1 - library.dli_fname) : 0);
    weir_buffer_append_text(path, name);
    weir_buffer_text(path);
    return weir_buffer_check(path, error);
}

bool weir_registry_add_modules(weir_registry *registry, weir_error *error) {
    weir_buffer folder = {0};
    bool ok = weir_installed_path(MODULE_FOLDER, &folder, error) &&
              add_modules_in(registry, folder.data, error);
    weir_buffer_free(&folder);
    return ok;
}

static const char *connector_file(const char *url, weir_error *error) {
    static const struct {
        const char *scheme;
        const char *file;
    } known[] = {
        {"amqp://", CONNECTOR_FOLDER "/amqp.so"}, {"amqps://", CONNECTOR_FOLDER "/amqp.so"},
        {"http://", CONNECTOR_FOLDER "/weir.so"}, {"https://", CONNECTOR_FOLDER "/weir.so"},
        {"mq://", CONNECTOR_FOLDER "/mq.so"},
    };
    for (size_t i = 0; i < WEIR_COUNT(known); i++) {
        if (strncasecmp(url, known[i].scheme, strlen(known[i].scheme)) == 0) {
            return known[i].file;
        }
    }
    weir_error_set(error, WEIR_ERROR_INVALID,
                   "it needs a url that starts with amqp://, amqps://, mq://, http:// or https://");
    return NULL;
}

const weir_connector *weir_registry_connector(weir_registry *registry, const char *url,
                                              weir_error *error) {
    const char *name = connector_file(url, error);
    weir_buffer file = {0};
    const weir_connector *connector = NULL;
    if (name && weir_installed_path(name, &file, error)) {
        void *library = open_shared(registry, file.data, error);
        if (library && !(connector = dlsym(library, "weir_module_connector"))) {
            weir_error_set(error, WEIR_ERROR_INVALID, "is not a connector");
        }
        if (!connector) {
            weir_error_prefix(error, "%s", file.data);
        }
    }
    weir_buffer_free(&file);
    return connector;
}
