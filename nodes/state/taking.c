#include "state/taking.h"

#include <stdlib.h>

bool take_all(weir_state *state, kept_list *taken, weir_error *error) {
    *taken =
        (kept_list){weir_allocated(calloc((size_t)state->count + 1, sizeof(weir_kept)), error), 0};
    bool ok = taken->items != NULL;
    for (; ok && (int64_t)taken->count < state->count; taken->count++) {
        ok = weir_state_take(state, (int64_t)taken->count, &taken->items[taken->count], error);
    }
    return ok && weir_state_forget(state, error);
}

void kept_list_release(kept_list *taken) {
    for (size_t i = 0; i < taken->count; i++) {
        weir_kept_release(&taken->items[i]);
    }
    free(taken->items);
}

bool parse_kept(weir_message *message, const weir_kept *kept, weir_field *document,
                weir_error *error) {
    *document = WEIR_NO_FIELD;
    return !kept->domain ||
           weir_message_parse(message, kept->domain, kept->envelope.body,
                              weir_descriptor_charset(&kept->envelope.descriptor), document, error);
}

bool check_body(weir_message *message, weir_error *error) {
    const weir_domain *domain = weir_message_domain(message);
    weir_field body;
    return !domain || weir_field_child(weir_message_root(message),
                                       weir_span_of(weir_domain_name(domain)), &body, error);
}
