/* Changes to a source, gathered token by token and then applied. None adds or removes a line.
 * Text added around a token nests: what is added first ends up outermost. */
#ifndef WEIR_SCRIPTING_EDITS_H
#define WEIR_SCRIPTING_EDITS_H

#include "rewriter/tokens.h"

typedef struct edit_list {
    weir_buffer edits;
    weir_buffer texts;
} edit_list;

void edits_before(edit_list *list, const token *place, const char *text);
void edits_after(edit_list *list, const token *place, const char *text);
void edits_replace(edit_list *list, const token *place, const char *text);

/* Lengthen the text of the latest edit; the second with bytes escaped to lie within quotes. */
void edits_extend(edit_list *list, weir_span text);
void edits_extend_escaped(edit_list *list, weir_span bytes);

/* Appends the edited source, and frees the list. */
bool edits_apply(edit_list *list, weir_span source, weir_buffer *result, weir_error *error);

#endif
