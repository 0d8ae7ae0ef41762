/* An XML schema of flow and subflow files, for editors. It refuses nothing that Weir would load.
 *
 * XSD 1.0 cannot offer both a list of elements and any other, which calls of subflows need. So
 * every element is global, and a root holds a lax wildcard: an editor offers and checks the known
 * elements, and lets the rest be. */
#include "catalog/catalog.h"
#include "catalog/facts.h"
#include "catalog/file_elements.h"

#include <ctype.h>

typedef struct schema {
    weir_buffer *output;
    int depth;
} schema;

static const char shared_types[] =
    "  <xs:simpleType name='variable'>\n"
    "    <xs:restriction base='xs:token'><xs:pattern value='.*$\\{.*\\}.*'/></xs:restriction>\n"
    "  </xs:simpleType>\n"
    "  <xs:simpleType name='blank'>\n"
    "    <xs:restriction base='xs:token'><xs:length value='0'/></xs:restriction>\n"
    "  </xs:simpleType>\n"
    "  <xs:simpleType name='integer'>\n"
    "    <xs:union memberTypes='xs:integer variable'/>\n"
    "  </xs:simpleType>\n"
    "  <xs:simpleType name='quantity'>\n"
    "    <xs:restriction base='xs:token'>\n"
    "      <xs:pattern value='[0-9]+(\\.[0-9]*)? ?[A-Za-z]+|0+(\\.0*)?'/>\n"
    "    </xs:restriction>\n"
    "  </xs:simpleType>\n"
    "  <xs:simpleType name='size'>\n"
    "    <xs:union memberTypes='quantity variable'/>\n"
    "  </xs:simpleType>\n";

static void start_line(schema *self, const char *text) {
    weir_buffer_format(self->output, "%*s%s", 2 * self->depth, "", text);
}

static void add_line(schema *self, const char *text) {
    start_line(self, text);
    weir_buffer_append_byte(self->output, '\n');
}

static void open_tag(schema *self, const char *tag) {
    add_line(self, tag);
    self->depth++;
}

static void close_tag(schema *self, const char *tag) {
    self->depth--;
    add_line(self, tag);
}

/* `rest` is more attributes. Names in descriptors need no escaping. */
static void open_named(schema *self, const char *kind, const char *name, const char *rest) {
    start_line(self, "");
    weir_buffer_format(self->output, "<xs:%s name='%s'%s>\n", kind, name, rest);
    self->depth++;
}

static void append_escaped(weir_buffer *output, const char *text) {
    for (; *text != '\0'; text++) {
        if (strchr("<>&'", *text)) {
            weir_buffer_format(output, "&#%d;", *text);
        } else {
            weir_buffer_append_byte(output, *text);
        }
    }
}

static void write_help(schema *self, const char *text) {
    start_line(self, "<xs:annotation><xs:documentation>");
    append_escaped(self->output, help_text(text));
    weir_buffer_append_text(self->output, "</xs:documentation></xs:annotation>\n");
}

static void write_enumeration(schema *self, const char *word) {
    start_line(self, "<xs:enumeration value='");
    append_escaped(self->output, word);
    weir_buffer_append_text(self->output, "'/>\n");
}

/* A pattern for the word in any letter case. */
static void write_pattern(schema *self, const char *word) {
    start_line(self, "<xs:pattern value='");
    for (const unsigned char *c = (const unsigned char *)word; *c != '\0'; c++) {
        if (isalpha(*c)) {
            weir_buffer_format(self->output, "[%c%c]", tolower(*c), toupper(*c));
        } else {
            weir_buffer_append_text(self->output, strchr("\\|.?*+(){}[]^", *c) ? "\\" : "");
            append_escaped(self->output, (const char[]){(char)*c, '\0'});
        }
    }
    weir_buffer_append_text(self->output, "'/>\n");
}

static void write_restriction(schema *self, const weir_property *words,
                              void (*write_facet)(schema *, const char *)) {
    open_tag(self, "<xs:simpleType><xs:restriction base='xs:token'>");
    for (size_t i = 0; property_choice_at(words, i); i++) {
        write_facet(self, property_choice_at(words, i));
    }
    close_tag(self, "</xs:restriction></xs:simpleType>");
}

/* The enumeration is what an editor offers, and the patterns are what it accepts. */
static void write_words(schema *self, const weir_property *words, const char *other_types) {
    start_line(self, "");
    weir_buffer_format(self->output, "<xs:union memberTypes='%s'>\n", other_types);
    self->depth++;
    write_restriction(self, words, write_enumeration);
    write_restriction(self, words, write_pattern);
    close_tag(self, "</xs:union>");
}

static void write_word_types(schema *self) {
    static const char *const booleans[] = {"true", "false", "yes", "no", NULL};
    static const char *const durations[] = {"unlimited", NULL};
    static const struct {
        weir_property words;
        const char *other_types;
    } types[] = {
        {{.name = "boolean", .type = WEIR_PROPERTY_CHOICE, .choices = booleans}, "variable"},
        {{.name = "duration", .type = WEIR_PROPERTY_CHOICE, .choices = durations},
         "quantity variable"},
        /* Domains have other spellings, such as XMLNSC. */
        {{.name = "domain", .type = WEIR_PROPERTY_DOMAIN}, "xs:NCName variable"},
    };
    for (size_t i = 0; i < WEIR_COUNT(types); i++) {
        open_named(self, "simpleType", types[i].words.name, "");
        write_words(self, &types[i].words, types[i].other_types);
        close_tag(self, "</xs:simpleType>");
    }
}

static const char *type_attribute(const weir_property *property) {
    switch (property->type) {
    case WEIR_PROPERTY_BOOLEAN:
        return " type='boolean'";
    case WEIR_PROPERTY_INTEGER:
        return " type='integer'";
    case WEIR_PROPERTY_DURATION:
        return " type='duration'";
    case WEIR_PROPERTY_SIZE:
        return " type='size'";
    case WEIR_PROPERTY_DOMAIN:
        return " type='domain'";
    case WEIR_PROPERTY_CHOICE:
        return "";
    default:
        return " type='xs:string'";
    }
}

static void write_attribute(schema *self, const weir_property *property) {
    bool is_required = property->required && !property->alternative && !property->may_be_text;
    weir_buffer text = {0};
    weir_buffer_format(&text, "%s%s", type_attribute(property),
                       is_required ? " use='required'" : "");
    open_named(self, "attribute", property->name, weir_buffer_text(&text));
    text.length = 0;
    weir_buffer_format(&text, "%s (", help_text(property->help));
    property_summarize(property, "", &text);
    weir_buffer_append_byte(&text, ')');
    write_help(self, weir_buffer_text(&text));
    self->output->failed |= text.failed;
    weir_buffer_free(&text);

    if (property->type == WEIR_PROPERTY_CHOICE) {
        open_tag(self, "<xs:simpleType>");
        write_words(self, property, "variable");
        close_tag(self, "</xs:simpleType>");
    }
    close_tag(self, "</xs:attribute>");
}

typedef struct element {
    const char *name;
    const char *help;
    const weir_property *properties;
    const weir_child *children;
    bool is_node;
    bool is_root;
} element;

static element element_of(const weir_child *child) {
    return (element){.name = child->name, .help = child->help, .properties = child->properties};
}

static bool takes_text(const element *declared) {
    EACH_NAMED(each, declared->properties) {
        if (each->may_be_text) {
            return true;
        }
    }
    return false;
}

static void write_attributes(schema *self, const element *declared) {
    static const weir_property name = {
        .name = "name",
        .help = "What wires call the node.",
        .required = true,
    };
    if (declared->is_node) {
        write_attribute(self, &name);
    }
    EACH_NAMED(each, declared->properties) {
        write_attribute(self, each);
    }
    add_line(self, "<xs:anyAttribute namespace='##other' processContents='skip'/>");
}

/* An empty type would refuse even white space, hence `blank`. */
static void write_simple_type(schema *self, const element *declared) {
    open_tag(self, takes_text(declared)
                       ? "<xs:complexType><xs:simpleContent><xs:extension base='xs:string'>"
                       : "<xs:complexType><xs:simpleContent><xs:extension base='blank'>");
    write_attributes(self, declared);
    close_tag(self, "</xs:extension></xs:simpleContent></xs:complexType>");
}

static void write_element(schema *self, element declared);

static void write_parent_type(schema *self, const element *declared) {
    open_tag(self, takes_text(declared) ? "<xs:complexType mixed='true'>" : "<xs:complexType>");
    open_tag(self, "<xs:choice minOccurs='0' maxOccurs='unbounded'>");
    if (declared->is_root) {
        add_line(self, "<xs:any processContents='lax'/>");
    }
    EACH_NAMED(child, declared->children) {
        write_element(self, element_of(child));
    }
    close_tag(self, "</xs:choice>");
    write_attributes(self, declared);
    close_tag(self, "</xs:complexType>");
}

static void write_element(schema *self, element declared) {
    open_named(self, "element", declared.name, "");
    write_help(self, declared.help);
    if (declared.is_root || (declared.children && declared.children->name)) {
        write_parent_type(self, &declared);
    } else {
        write_simple_type(self, &declared);
    }
    close_tag(self, "</xs:element>");
}

void catalog_write_xsd(catalog types, weir_buffer *output) {
    schema self = {.output = output};
    add_line(&self, "<?xml version='1.0' encoding='UTF-8'?>");
    open_tag(&self, "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>");
    write_help(&self, "Weir flow and subflow files. Written by: weir nodes --xsd");
    weir_buffer_append_text(output, shared_types);
    write_word_types(&self);
    EACH_NAMED(each, root_elements) {
        element root = element_of(each);
        root.is_root = true;
        write_element(&self, root);
    }
    EACH_NAMED(each, inner_elements) {
        write_element(&self, element_of(each));
    }
    for (size_t i = 0; i < types.count; i++) {
        const weir_node_type *type = types.entries[i].type;
        write_element(&self, (element){.name = type->name,
                                       .help = type->help,
                                       .properties = type->properties,
                                       .children = type->children,
                                       .is_node = true});
    }
    close_tag(&self, "</xs:schema>");
}
