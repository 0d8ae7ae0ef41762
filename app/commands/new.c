/* weir new: a flow project or a plugin project to start from. */
#include "command_line.h"
#include "loaded_project.h"
#include "templates/templates.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static bool join(const char *folder, const char *name, char path[PATH_MAX], weir_error *error) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           weir_fail(error, WEIR_ERROR_INVALID, "the folder's name is too long");
}

static bool check_absent(const char *folder, const template_file *file, weir_error *error) {
    char path[PATH_MAX];
    struct stat about;
    return join(folder, file->name, path, error) &&
           (lstat(path, &about) != 0 ||
            weir_fail(error, WEIR_ERROR_INVALID, "%s exists already, so nothing was written",
                      path));
}

static bool write_file(const char *folder, const template_file *file, const char *node_name,
                       weir_error *error) {
    char path[PATH_MAX];
    if (!join(folder, file->name, path, error)) {
        return false;
    }
    FILE *stream = fopen(path, "wx");
    if (!stream) {
        return weir_fail_errno(error, "cannot create %s", path);
    }
    const char *rest = file->text;
    for (const char *found; node_name && (found = strstr(rest, TEMPLATE_NODE_NAME));) {
        fprintf(stream, "%.*s%s", (int)(found - rest), rest, node_name);
        rest = found + strlen(TEMPLATE_NODE_NAME);
    }
    fputs(rest, stream);
    bool is_written = !ferror(stream);
    return (fclose(stream) == 0 && is_written) || weir_fail_errno(error, "cannot write %s", path);
}

/* The folder may exist, as long as it has none of the files. */
static bool write_folder(const char *folder, const template_file *files, const char *node_name,
                         weir_error *error) {
    bool ok = mkdir(folder, 0777) == 0 || errno == EEXIST ||
              weir_fail_errno(error, "cannot create the folder %s", folder);
    for (const template_file *file = files; ok && file->name; file++) {
        ok = check_absent(folder, file, error);
    }
    for (const template_file *file = files; ok && file->name; file++) {
        ok = write_file(folder, file, node_name, error);
    }
    return ok;
}

/* The name goes into C, CMake and XML as it is, and must be one that Weir would load. */
static bool check_node_name(const char *name, weir_error *error) {
    if (strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789_-")] != '\0') {
        return weir_fail(
            error, WEIR_ERROR_INVALID,
            "'%s' cannot name a node type: use a letter, then letters, digits, _ and -", name);
    }
    weir_registry registry = {0};
    bool ok =
        register_own_types(&registry, error) && weir_registry_check_name(&registry, name, error);
    weir_registry_free(&registry);
    return ok;
}

static exit_status run(const invocation *call) {
    bool is_node = strcmp(call->operands[0], "node") == 0;
    if (call->operand_count != (is_node ? 2 : 1)) {
        return fail_usage(call, "give a folder, or 'node' and the name of a node type");
    }
    const char *folder = call->operands[is_node];
    weir_error error;
    bool ok = is_node ? check_node_name(folder, &error) &&
                            write_folder(folder, node_template, folder, &error)
                      : write_folder(folder, project_template, NULL, &error);
    if (!ok) {
        return fail_with(&error);
    }
    fprintf(stderr, "Wrote a %s project. %s/README.md says how to run it.\n",
            is_node ? "plugin" : "flow", folder);
    return EXIT_DONE;
}

static const struct poptOption options[] = {POPT_TABLEEND};

const command new_command = {
    .name = "new",
    .operands = "DIR | node NAME",
    .summary = "Write a flow project, or a project for a node type in C",
    .example = "weir new orders && weir new node Redact",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = options,
    .run = run,
};
