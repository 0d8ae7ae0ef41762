/* How properties are spelled in the XML folders of an MQRFH2.
 *
 * IBM's syntax cannot hold every name and text, so there are two additions. A part of a name that
 * is no XML name is _hex_ and its bytes in hexadecimal. Text with characters that XML forbids has
 * dt='bin.hex' weir='string', which any other reader takes for bytes. */
#ifndef WEIR_FORMATS_FOLDER_SYNTAX_H
#define WEIR_FORMATS_FOLDER_SYNTAX_H

#include <weir/envelope.h>

#define USER_FOLDER "usr"
#define HEX_NAME_PREFIX "_hex_"
#define HEX_TEXT_ATTRIBUTE "weir"

enum {
    DEEPEST_FOLDER = 64 /* in elements, with the folder's own */
};

typedef struct folder_type {
    const char *name; /* as the dt attribute has it */
    int32_t type;     /* WEIR_MQTYPE_* */
    int64_t largest;  /* of an integer, or 0 */
} folder_type;

/* NULL if there is none of that name. */
const folder_type *weir_folder_type_named(weir_span name);

/* The property's own type, or a wider one if its value needs that. */
const folder_type *weir_folder_type_of(const weir_message_property *property);

/* Splits a property's name into its folder and the rest, which is never empty if the name is not.
 */
void weir_folder_split(weir_span name, weir_span *folder, weir_span *rest);

/* Takes the first part off a name, if there is text on both sides of its first dot. */
bool weir_folder_take_group(weir_span *name, weir_span *group);

/* Reads the text of an element. The value may point into the text or into `scratch`. */
bool weir_folder_value(weir_span text, const folder_type *type, weir_buffer *scratch,
                       weir_value *value);

#endif
