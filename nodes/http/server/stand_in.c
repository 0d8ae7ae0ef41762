#include "http/server/stand_in.h"

#include "http/common/header_list.h"
#include "http/server/path_pattern.h"

#include <weir/exchange.h>

static int64_t rank(const void *config, weir_span arrival) {
    const route_rules *rules = config;
    http_request request = {0};
    request_read_items(&request, arrival);
    const char *method = weir_buffer_text(&request.bytes);
    bool takes = !request.bytes.failed &&
                 (method_named(method) & methods_with_head(rules->methods)) &&
                 path_pattern_matches(rules->path, method + strlen(method) + 1);
    weir_buffer_free(&request.bytes);
    return takes ? path_pattern_rank(rules->path) : 0;
}

bool stand_in_take(weir_context *context, const route_rules *rules, http_request *request,
                   weir_error *error) {
    weir_inlet inlet = {.kind = "request", .config = rules, .rank = rank};
    weir_span arrival;
    weir_buffer_free(&request->bytes);
    if (!weir_arrival_await(context, &inlet, &arrival, error)) {
        return false;
    }
    request_read_items(request, arrival);
    request->deadline = weir_deadline_after(weir_context_clock(context), rules->limits.timeout);
    return weir_id_parse(weir_item_span(arrival, "id"), &request->id, error) &&
           weir_buffer_check(&request->bytes, error) && weir_arrival_finish(context, error);
}

static void add_headers(weir_buffer *items, weir_span headers) {
    weir_buffer line = {0};
    for (const char *name, *value; header_list_next(&headers, &name, &value);) {
        weir_buffer_clear(&line);
        weir_buffer_format(&line, "%s: %s", name, value);
        weir_item_add(items, "header", weir_text_value(weir_buffer_span(&line)));
    }
    weir_buffer_free(&line);
}

static weir_exchange describe(const http_answer *answer, weir_buffer *items) {
    weir_span id = {(const char *)answer->request_id.bytes, WEIR_ID_SIZE};
    weir_item_add(items, "id", weir_bytes_value(id));
    weir_item_add(items, "status", weir_integer_value(answer->status));
    add_headers(items, answer->headers);
    weir_item_add(items, "body", weir_bytes_value(weir_blob_span(answer->body)));
    return (weir_exchange){.kind = "reply", .request = weir_buffer_span(items), .has_effect = true};
}

bool stand_in_answer(weir_context *context, http_answer *answer, weir_error *error) {
    weir_buffer items = {0};
    weir_exchange exchange = describe(answer, &items);
    bool ok = weir_buffer_check(&items, error) &&
              weir_exchange_defer(context, &exchange, WEIR_AFTER_QUEUES_COMMIT, error);
    weir_buffer_free(&items);
    answer_free(answer);
    return ok;
}

void tell_of_answer(weir_context *context, const http_answer *answer) {
    if (weir_context_is_heard(context)) {
        weir_buffer items = {0};
        weir_exchange exchange = describe(answer, &items);
        weir_exchange_tell(context, &exchange, WEIR_SPAN(""), NULL);
        weir_buffer_free(&items);
    }
}
