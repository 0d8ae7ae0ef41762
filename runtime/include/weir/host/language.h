/* The language that expressions and scripts are written in, as the runtime sees it. */
#ifndef WEIR_HOST_LANGUAGE_H
#define WEIR_HOST_LANGUAGE_H

#include <weir/log.h>
#include <weir/message.h>

/* Compiled code. It is immutable, shared by all threads, and lives as long as its language. */
typedef struct weir_expression weir_expression;

typedef enum weir_source_kind {
    WEIR_SOURCE_VALUE,  /* an expression */
    WEIR_SOURCE_TEST,   /* an expression that must give a boolean or nothing */
    WEIR_SOURCE_SCRIPT, /* statements */
} weir_source_kind;

typedef struct weir_source {
    weir_source_kind kind;
    weir_span text;   /* UTF-8 */
    const char *file; /* for errors */
    int line;         /* of the text's first character in that file */
} weir_source;

/* Receives each error found in a source. */
typedef struct weir_reporter weir_reporter;
struct weir_reporter {
    void (*report)(weir_reporter *reporter, const weir_error *error);
};

#define WEIR_DEFAULT_SCRIPT_TIME 5000
#define WEIR_DEFAULT_SCRIPT_MEMORY (INT64_C(256) * 1024 * 1024)

/* A project's variables. Any thread may look one up; NULL means that it is not set. */
typedef struct weir_variables weir_variables;
struct weir_variables {
    const char *(*find)(const weir_variables *variables, const char *name);
};

/* What one run of an expression sees and may do. */
typedef struct weir_scope weir_scope;
struct weir_scope {
    weir_message *message;
    const weir_error *caught;        /* Error, or NULL */
    const weir_variables *variables; /* Config, if not the language's own; may be NULL */
    int64_t time_limit;              /* milliseconds, not counting time inside propagate */
    int64_t memory_limit;            /* bytes, of the language's own and of edits to the message */

    /* Runs the nodes beyond a terminal, which may use the same interpreter. If it fails, the run
     * ends with that very error, whatever the script does. NULL where there are no terminals. */
    bool (*propagate)(const weir_scope *scope, weir_span terminal, weir_error *error);
    void (*log)(const weir_scope *scope, weir_log_level level, weir_span text); /* or NULL */

    /* Calls on a resource of the project, as sql() does on a "database". Where the error is
     * WEIR_ERROR_STOPPING, the run must end with it. NULL where there are no resources. */
    bool (*call)(const weir_scope *scope, const char *resource_type, weir_span name,
                 const weir_value *arguments, size_t count, weir_field *result, weir_error *error);

    /* Runs work whose failure the script will catch. If that returns false, what it did through
     * `call` since its last `propagate` is undone. NULL where `call` is. */
    void (*attempt)(const weir_scope *scope, bool (*work)(void *argument), void *argument);

    /* Is shown the time or a random value as it is drawn, and may replace it. May be NULL. */
    void (*draw)(const weir_scope *scope, const char *kind, void *value, size_t size);
};

/* Runs expressions for one thread. */
typedef struct weir_interpreter weir_interpreter;
struct weir_interpreter {
    /* A test gives a BOOLEAN. A script gives BOOLEAN false if it returned false, and else true. An
     * expression gives its value, NONE for nothing, and a field with structure as serialized TEXT;
     * a string that is not UTF-8 is BYTES. The result lasts until the interpreter's next run. */
    bool (*run)(weir_interpreter *interpreter, const weir_expression *expression,
                const weir_scope *scope, weir_value *result, weir_error *error);
    void (*free)(weir_interpreter *interpreter);
};

/* What the things that were built rely on besides their own text. */
typedef struct weir_usage {
    weir_buffer files;    /* paths, each terminated */
    bool variables;       /* a script reads them as it runs */
    uint64_t connections; /* the sum of the fingerprints of those that nodes use */
    bool resources;       /* a script calls on them */
} weir_usage;

/* NULL is allowed. */
static inline void weir_usage_add_file(weir_usage *usage, const char *path) {
    if (usage) {
        weir_buffer_append(&usage->files, path, strlen(path) + 1);
    }
}

/* A bit for each domain, by its position; all of them where it is not known. */
typedef unsigned weir_domain_set;
#define WEIR_ANY_DOMAIN (~0U)

static inline weir_domain_set weir_domain_set_of(const weir_domain *domain) {
    size_t position = 0;
    while (weir_domain_at(position) != domain) {
        position++;
    }
    return 1U << position;
}

/* A place that fails unless the body is in that domain. */
typedef struct weir_body_use {
    const weir_domain *domain;
    const char *file;
    int line;
    bool is_input;           /* it is the body as the node received it */
    bool follows_assignment; /* that is sure to have replaced the body */
    struct weir_body_use *next;
} weir_body_use;

/* What the text of compiled code shows of its dealings with the message. */
typedef struct weir_code_facts {
    weir_body_use *uses;
    weir_domain_set assigned; /* of the bodies that it may put in place */
    bool always_assigns;      /* one of them, before it sends the message on */
    bool sets_reply_queue;
} weir_code_facts;

typedef struct weir_language weir_language;
struct weir_language {
    weir_usage *usage; /* if its owner sets this, compiling adds to it */

    /* NULL after reporting every error. One thread at a time, but interpreters may be running. */
    const weir_expression *(*compile)(weir_language *language, const weir_source *source,
                                      weir_reporter *reporter);

    const weir_code_facts *(*facts)(const weir_expression *expression);

    /* The node type that a file defines, which lives as long as the language. As `compile`. */
    const struct weir_node_type *(*load_node_type)(weir_language *language, const char *file,
                                                   weir_reporter *reporter);

    /* Any thread may call this. Interpreters are freed before their language. */
    weir_interpreter *(*new_interpreter)(weir_language *language, weir_error *error);
    void (*free)(weir_language *language);
};

#endif
