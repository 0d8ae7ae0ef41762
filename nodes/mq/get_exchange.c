#include "mq/get_exchange.h"

static weir_exchange describe(const weir_queue *queue, weir_buffer *items) {
    weir_item_add_text(items, "queue", weir_queue_name(queue));
    return (weir_exchange){.kind = "get", .request = weir_buffer_span(items)};
}

static bool add_member(weir_adapter_block *block, weir_span items, weir_error *error) {
    weir_envelope member;
    if (!weir_items_read_envelope(items, &member, error) ||
        !weir_buffer_make_room(&block->members, sizeof member, error)) {
        weir_envelope_release(&member);
        return false;
    }
    weir_buffer_append(&block->members, &member, sizeof member);
    return true;
}

bool get_ask(weir_context *context, const weir_queue *queue, weir_adapter_block *block,
             weir_error *error) {
    weir_buffer request = {0};
    weir_buffer response = {0};
    weir_exchange exchange = describe(queue, &request);
    weir_adapter_block_release(block);
    bool ok = weir_buffer_check(&request, error) &&
              weir_exchange_ask(context, &exchange, &response, error) &&
              (response.length == 0 || add_member(block, weir_buffer_span(&response), error));
    weir_buffer_free(&request);
    weir_buffer_free(&response);
    return ok;
}

void get_tell(weir_context *context, const weir_queue *queue, const weir_envelope *got,
              bool is_committed) {
    if (!weir_context_is_heard(context) || weir_context_has_no_queues(context)) {
        return;
    }
    weir_buffer request = {0};
    weir_buffer response = {0};
    weir_exchange exchange = describe(queue, &request);
    if (got) {
        weir_items_add_envelope(&response, got);
        weir_item_add(&response, "committed", weir_boolean_value(is_committed));
    }
    weir_exchange_tell(context, &exchange, weir_buffer_span(&response), NULL);
    weir_buffer_free(&request);
    weir_buffer_free(&response);
}
