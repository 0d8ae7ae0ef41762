/* Validate: checks the body against an XML schema. It works on a whole document, because libxml2
 * does not find repeated xs:ID values in a stream. */
#include "builtin.h"
#include "xml/body.h"
#include "xml/faults.h"

#include <libxml/xmlschemastypes.h>
#include <pthread.h>
#include <weir/traits.h>

enum {
    TERMINAL_OUT
};

typedef struct validate_config {
    const char *path;
    xmlSchemaPtr schema;
} validate_config;

typedef struct validate_state {
    body_reader reader;
    xmlSchemaValidCtxtPtr validator;
} validate_state;

/* The error is the first violation, which is often the cause of the rest. */
typedef struct violations {
    const body_reader *reader;
    weir_error *error;
    size_t count;
} violations;

/* XSD allows white space around a number or a date. libxml2 2.9 refuses it for these types, unless
 * they are marked as needing their values normalized. Only a type with facets passes the mark on.
 */
static void allow_padded_values(void) {
    static const xmlSchemaValType types[] = {
        XML_SCHEMAS_BYTE,       XML_SCHEMAS_SHORT,  XML_SCHEMAS_INT,       XML_SCHEMAS_LONG,
        XML_SCHEMAS_UBYTE,      XML_SCHEMAS_USHORT, XML_SCHEMAS_UINT,      XML_SCHEMAS_ULONG,
        XML_SCHEMAS_DATE,       XML_SCHEMAS_TIME,   XML_SCHEMAS_DATETIME,  XML_SCHEMAS_DURATION,
        XML_SCHEMAS_GDAY,       XML_SCHEMAS_GMONTH, XML_SCHEMAS_GMONTHDAY, XML_SCHEMAS_GYEAR,
        XML_SCHEMAS_GYEARMONTH,
    };
    for (size_t i = 0; i < WEIR_COUNT(types); i++) {
        xmlSchemaTypePtr type = xmlSchemaGetBuiltInType(types[i]);
        if (type) {
            type->flags |= XML_SCHEMAS_TYPE_NORMVALUENEEDED | XML_SCHEMAS_TYPE_HAS_FACETS;
        }
    }
}

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    validate_config *config = settings;
    weir_setup_traits(setup, WEIR_KEEPS_DOMAIN | WEIR_MAY_FAIL);
    xml_faults faults;
    xml_faults_begin(&faults);
    faults.setup = setup;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, allow_padded_values);
    xmlSchemaParserCtxtPtr parser = xmlSchemaNewParserCtxt(config->path);
    config->schema = xmlSchemaParse(parser);
    xmlSchemaFreeParserCtxt(parser);
    return xml_faults_end(&faults, config->schema != NULL, WEIR_ERROR_INVALID, error);
}

/* libxml2 quotes a value whole, as far as its own limit on a message allows. */
static void shorten_value(weir_buffer *reason, const char *value) {
    if (!value || strlen(value) <= WEIR_EXCERPT_LENGTH || reason->length == 0) {
        return;
    }
    char *start = memmem(reason->data, reason->length, value, WEIR_EXCERPT_LENGTH);
    size_t available = start ? (size_t)(reason->data + reason->length - start) : 0;
    size_t length = strnlen(value, available);
    size_t kept = WEIR_EXCERPT_LENGTH + strlen("...");
    if (length > kept) {
        memset(start + WEIR_EXCERPT_LENGTH, '.', strlen("..."));
        memmove(start + kept, start + length, available - length);
        reason->length -= length - kept;
    }
}

static void on_violation(void *context, xml_report report) {
    violations *found = context;
    if (report->level < XML_ERR_ERROR || found->count++ > 0) {
        return;
    }
    weir_buffer reason = {0};
    weir_buffer_append_span(&reason,
                            weir_span_trim(weir_span_of(report->message ? report->message : "")));
    shorten_value(&reason, report->str1);
    weir_error_set(found->error, WEIR_ERROR_INVALID, "%s", weir_buffer_text(&reason));
    weir_buffer_free(&reason);
    body_reader_locate(found->reader, report->node, found->error);
}

static bool validate(const validate_config *config, validate_state *state, xmlDocPtr document,
                     weir_error *error) {
    violations found = {.reader = &state->reader, .error = error};
    xml_faults faults;
    xml_faults_begin(&faults);
    if (!state->validator) {
        state->validator = xmlSchemaNewValidCtxt(config->schema);
    }
    xmlSchemaSetValidStructuredErrors(state->validator, on_violation, &found);
    bool is_valid = xmlSchemaValidateDoc(state->validator, document) == 0;
    if (found.count > 1) {
        weir_error_set(error, WEIR_ERROR_INVALID, "%s (and %zu more)", error->text,
                       found.count - 1);
    }
    return xml_faults_end(&faults, is_valid || found.count > 0, WEIR_ERROR_SYSTEM, error) &&
           found.count == 0;
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const validate_config *config = settings;
    validate_state *state = weir_context_state(context);
    xmlDocPtr document = body_reader_read(&state->reader, message, error);
    if (!document) {
        return false;
    }
    bool is_valid = validate(config, state, document, error);
    body_reader_finish(&state->reader, document);
    return is_valid && weir_propagate(context, TERMINAL_OUT, message, error);
}

static void release_state(void *kept) {
    validate_state *state = kept;
    xmlSchemaFreeValidCtxt(state->validator);
    body_reader_free(&state->reader);
}

static void release_config(void *settings) {
    validate_config *config = settings;
    xmlSchemaFree(config->schema);
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "The message, unchanged, if it is valid."},
    {0},
};

static const weir_property properties[] = {
    {
        .name = "schema",
        .help = "An XSD 1.0 file, which may include and import other local files.",
        .type = WEIR_PROPERTY_FILE,
        .offset = offsetof(validate_config, path),
        .required = true,
    },
    {0},
};

const weir_node_type validate_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Validate",
    .help = "Checks the body against an XML schema.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(validate_config),
    .state_size = sizeof(validate_state),
    .configure = configure,
    .process = process,
    .release_state = release_state,
    .release_config = release_config,
};
