/* The message that a node works on, and the fields of its trees.
 *
 * A message has three trees. Root holds MQMD, Properties, one body, and perhaps the transport
 * headers HTTP and File, which no queue carries. Local follows the branch;
 * Environment is shared by every version of one input message. Each node gets its own version, a
 * fork of the one before, which copies only what the node writes. A body is parsed when a field
 * under it is first touched, once for all versions, and leaves as the bytes that came in unless
 * it was edited.
 *
 * A message belongs to one thread. Inputs are copied unless a function says otherwise. */
#ifndef WEIR_MESSAGE_H
#define WEIR_MESSAGE_H

#include <weir/arena.h>
#include <weir/clock.h>
#include <weir/envelope.h>

typedef struct weir_message weir_message;

/* ---- Domains: the formats that a body can have ---- */

typedef struct weir_domain weir_domain;

/* By name in any letter case; XMLNSC is XML. An unknown name is an error that lists the known. */
WEIR_API const weir_domain *weir_domain_find(weir_span name, weir_error *error);
WEIR_API const char *weir_domain_name(const weir_domain *domain);

/* Each domain by its position from 0, and then NULL. */
WEIR_API const weir_domain *weir_domain_at(size_t index);

/* ---- Whole messages ---- */

/* Replaces all of Root but the transport headers. The message takes its own references to the
 * blobs, and Expiry counts down from now. A NULL domain is BLOB. */
WEIR_API bool weir_message_load(weir_message *message, const weir_envelope *envelope,
                                const weir_domain *domain, weir_error *error);

/* Root as a queue would carry it; the caller releases the envelope. What was not edited is the
 * very blob that was loaded, and what was is written once however many outputs ask for it. */
WEIR_API bool weir_message_save(weir_message *message, weir_envelope *envelope, weir_error *error);

/* The body's domain, or NULL if there is no body. It parses nothing. */
WEIR_API const weir_domain *weir_message_domain(const weir_message *message);

/* Appends Local and the transport headers, in a form that the store may keep; nothing if there is
 * nothing in them. */
WEIR_API bool weir_message_pack_local(weir_message *message, weir_buffer *bytes, weir_error *error);

/* Replaces those with what was packed. Damaged bytes are refused, and change nothing. */
WEIR_API bool weir_message_unpack_local(weir_message *message, weir_span bytes, weir_error *error);

/* Root.MQMD, with Expiry as the time left now. */
WEIR_API void weir_message_descriptor(const weir_message *message, weir_descriptor *descriptor);

/* Replaces Root.MQMD; Expiry counts down from now. */
WEIR_API bool weir_message_set_descriptor(weir_message *message, const weir_descriptor *descriptor,
                                          weir_error *error);

/* A version that starts equal to its parent, at a cost that does not depend on its size. A node
 * that sends several different messages edits and propagates a fork for each. It must be freed
 * before the parent is edited or freed. */
WEIR_API weir_message *weir_message_fork(weir_message *parent, weir_error *error);

/* Ends a fork, or does nothing given NULL. A node never frees the message that it was given. */
WEIR_API void weir_message_free(weir_message *message);

/* The version that this one was forked from, or itself if none. Its Root and Local refuse edits
 * for as long as a fork lives. */
WEIR_API weir_message *weir_message_input(weir_message *message);

/* The bytes that edits to this version and to Environment hold, for limits on scripts. Parsing
 * the body that came in does not count. */
WEIR_API size_t weir_message_edited_size(const weir_message *message);

/* ---- Fields ----
 *
 * A field is a place in one version of a message, passed by value. It stays valid until that
 * version ends, whatever is edited: one that was removed or replaced can still be read and copied.
 * Every function takes a missing field, and reads it as having nothing.
 *
 * In XML a name matches in any namespace, "p:name" only in the one that the flow declares for p,
 * and "@name" is an attribute. Text, comments and namespace declarations are kept but are not
 * fields.
 *
 * JSON, Local and Environment also have arrays, whose children are items. A position after an
 * array's name chooses among its items, as it does among namesakes. */

enum {
    WEIR_FIELD_ID_BITS = 36
};

typedef struct weir_field {
    weir_message *message; /* NULL if the field is missing */
    uint64_t id;           /* opaque; fits in WEIR_FIELD_ID_BITS */
} weir_field;

#define WEIR_NO_FIELD ((weir_field){NULL, 0})

/* In place of a child's name: the items of the parent itself, as in the second step of m[1][2]. */
#define WEIR_ITEMS ((weir_span){NULL, 0})

static inline bool weir_field_exists(weir_field field) {
    return field.message != NULL;
}

WEIR_API weir_field weir_message_root(weir_message *message);
WEIR_API weir_field weir_message_local(weir_message *message);
WEIR_API weir_field weir_message_environment(weir_message *message);

/* The first child of that name, or a missing field. Reaching a body parses it, so this fails on a
 * malformed one, and also on a body named by the wrong domain, an unknown MQMD field or an
 * undeclared prefix. */
WEIR_API bool weir_field_child(weir_field parent, weir_span name, weir_field *child,
                               weir_error *error);

/* The next sibling with the same name, given as it was to weir_field_child(). */
WEIR_API weir_field weir_field_next_named(weir_field field, weir_span name);

/* How many siblings have that name, given the first of them as weir_field_child() did. */
WEIR_API size_t weir_field_count_named(weir_field first, weir_span name);

/* The child of that name, or the item of that array, at a position from 1; or a missing field.
 * Asking for many positions costs constant time each: in any order while no sibling is added or
 * removed, and otherwise in order. */
WEIR_API bool weir_field_child_at(weir_field parent, weir_span name, size_t position,
                                  weir_field *child, weir_error *error);

/* Children in order, without attributes. */
WEIR_API bool weir_field_first_child(weir_field parent, weir_field *child, weir_error *error);
WEIR_API weir_field weir_field_next_sibling(weir_field field);

/* The attribute after `previous`, or the first if that is a missing field. */
WEIR_API weir_field weir_field_next_attribute(weir_field element, weir_field previous);

WEIR_API weir_field weir_field_parent(weir_field field);

WEIR_API bool weir_field_is_array(weir_field field);

/* In constant time; 0 for what is not an array. */
WEIR_API size_t weir_field_item_count(weir_field array);

/* The name without any prefix, and with "@" before an attribute's. An item has its array's. */
WEIR_API weir_span weir_field_name(weir_field field);

/* The value, valid until the version ends. An XML element gives its text, "" if it has nothing at
 * all, and NONE if it has child elements, or attributes and no text. */
WEIR_API weir_value weir_field_value(weir_field field);

/* Appends the path to the field, such as Root.XML.Order.Line[2], for errors. */
WEIR_API void weir_field_describe(weir_field field, weir_buffer *path);

/* Appends a field and all below it in a domain's format, as UTF-8 where that is text. NULL is the
 * field's own domain; for one that has none, that is JSON for an array and else XML. */
WEIR_API bool weir_field_serialize(weir_field field, const weir_domain *domain, weir_buffer *bytes,
                                   weir_error *error);

/* ---- Edits. One that the domain could not write is refused at once. ---- */

/* The first child of that name, created if there is none. */
WEIR_API bool weir_field_ensure(weir_field parent, weir_span name, weir_field *child,
                                weir_error *error);

/* The child at a position, created if that is one past the last. */
WEIR_API bool weir_field_ensure_at(weir_field parent, weir_span name, size_t position,
                                   weir_field *child, weir_error *error);

/* A new empty child, after the last of that name or else at the end, in the namespace of its
 * namesakes or else of its parent. If the name is an array's, it is a new item. JSON repeats no
 * name, so there the old field becomes the first item of an array. Repeated appends cost constant
 * time each. */
WEIR_API bool weir_field_append(weir_field parent, weir_span name, weir_field *child,
                                weir_error *error);

/* The same, except that in JSON even the first of its name is an item of an array. */
WEIR_API bool weir_field_append_item(weir_field parent, weir_span name, weir_field *child,
                                     weir_error *error);

/* Makes the field an array without items; Root.CSV counts as an array of rows. Such an array turns
 * into an object if it is given a child with a name. */
WEIR_API bool weir_field_set_array(weir_field field, weir_error *error);

/* How a list is held under a name. */
typedef enum weir_list_form {
    WEIR_LIST_ARRAY,
    WEIR_LIST_NAMESAKES,
    WEIR_LIST_NONE, /* there can be only one of that name */
} weir_list_form;

WEIR_API weir_list_form weir_field_list_form(weir_field parent, weir_span name);

/* The child that an assignment to parent.name writes to. It is weir_field_ensure(), except that
 * naming a body under Root gives a new empty one in that domain, without parsing the old. */
WEIR_API bool weir_field_target(weir_field parent, weir_span name, weir_field *child,
                                weir_error *error);

/* Replaces the content with a value and keeps the attributes. */
WEIR_API bool weir_field_set(weir_field field, weir_value value, weir_error *error);

/* Replaces the value, attributes and children with a deep copy of the source's, which may be in
 * any tree of any live version, and may contain the target or lie within it. The target keeps its
 * name, and every copied name keeps its namespace. Between domains the copy is converted, as
 * docs/messages.md describes. */
WEIR_API bool weir_field_copy(weir_field target, weir_field source, weir_error *error);

/* Removes the first child of that name, if any. A body is removed without being parsed. */
WEIR_API bool weir_field_remove_child(weir_field parent, weir_span name, weir_error *error);
WEIR_API bool weir_field_remove(weir_field field, weir_error *error);

/* Makes the field's children the descriptor's fields, as in Root.MQMD. */
WEIR_API bool weir_field_set_descriptor(weir_field field, const weir_descriptor *descriptor,
                                        weir_error *error);

/* Parses bytes into a field that is in no tree and is shaped like a body: its child is the
 * document's root. It lasts as long as the version. */
WEIR_API bool weir_message_parse(weir_message *message, const weir_domain *domain, weir_blob *bytes,
                                 weir_charset charset, weir_field *document, weir_error *error);

/* An empty field that is in no tree, and can hold what Local can. It lasts as long as the version.
 * The name, which errors show, is borrowed. */
WEIR_API bool weir_message_loose_field(weir_message *message, weir_span name, weir_field *field,
                                       weir_error *error);

/* Adds a parsed document to the body as one more item, in a time that does not grow with the body:
 * under the XML root element `root_name`, to a JSON array, as more CSV rows or as more bytes. A
 * message without a body gets one in the document's domain. A document of another domain is
 * converted as by weir_field_copy(), and in XML is then named Item. */
WEIR_API bool weir_message_gather(weir_message *message, weir_span root_name, weir_field document,
                                  weir_error *error);

/* ---- Paths written in a flow file ---- */

/* The prefixes that a flow declares, as a list. */
typedef struct weir_namespace {
    const char *prefix;
    const char *uri;
    const struct weir_namespace *next;
} weir_namespace;

typedef struct weir_path weir_path;

/* Compiles Root, Local or Environment followed by steps: .name, ["any name"] and [position]. As in
 * ESQL, a name after a dot may also hold '-', ':' and a leading '@'. */
WEIR_API const weir_path *weir_path_compile(weir_span text, const weir_namespace *namespaces,
                                            weir_arena *arena, weir_error *error);

WEIR_API const char *weir_path_text(const weir_path *path);

/* Whether the path is Root alone. */
WEIR_API bool weir_path_is_root(const weir_path *path);

/* Succeeds if weir_path_append() can make sense of the path: it names something inside a body,
 * Local or Environment, or is Root.BLOB, and does not end in a position. */
WEIR_API bool weir_path_check_appendable(const weir_path *path, weir_error *error);

WEIR_API bool weir_path_find(const weir_path *path, weir_message *message, weir_field *field,
                             weir_error *error);

/* Creates any missing parents, and one new field after its last namesake. */
WEIR_API bool weir_path_append(const weir_path *path, weir_message *message, weir_field *field,
                               weir_error *error);

/* The domain of the body that the path leads to or into, or NULL. */
WEIR_API const weir_domain *weir_path_domain(const weir_path *path);

/* Succeeds if weir_path_assign() can make sense of the path: it is Root.JSON or Root.CSV, or names
 * something inside a body with fields, Local or Environment, and does not end in a position. */
WEIR_API bool weir_path_check_assignable(const weir_path *path, weir_error *error);

/* Replaces what is at the path with a copy of the source, creating any missing parents. Where lists
 * are namesakes, all of them give way: to one for each item of an array, and to none for a null. */
WEIR_API bool weir_path_assign(const weir_path *path, weir_message *message, weir_field source,
                               weir_error *error);

/* ---- Taking a message apart ----
 *
 * The parts are all that a path leads to, where a step without a position takes every namesake and
 * every item. Each is made a document: an element with the namespaces that are in scope, a JSON
 * value, or a CSV row under its header. */

typedef struct weir_parts weir_parts;

typedef struct weir_part_place {
    size_t index; /* from 1; 0 once there are no more parts */
    size_t count; /* of all the parts; when streaming, 0 until the last */
} weir_part_place;

WEIR_API bool weir_path_check_splittable(const weir_path *path, bool streams, weir_error *error);

/* The message must not be edited until the parts are closed. Streaming reads the body a little at
 * a time and builds no tree, so a fault in it may be met after some parts were given. */
WEIR_API weir_parts *weir_parts_open(weir_message *message, const weir_path *path, bool streams,
                                     weir_error *error);

/* Makes the next part the body of `fork`, a fork of the message. */
WEIR_API bool weir_parts_next(weir_parts *parts, weir_message *fork, weir_part_place *place,
                              weir_error *error);

/* After finding no parts: whether the path led to an empty list, and not past other names. */
WEIR_API bool weir_parts_found_empty_list(const weir_parts *parts);

WEIR_API void weir_parts_close(weir_parts *parts);

#endif
