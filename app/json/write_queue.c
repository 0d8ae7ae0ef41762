/* A queue as `weir queues --json` prints it. */
#include "queue_list.h"
#include "json/writer.h"

static void write_local_members(yajl_gen json, const weir_queue_status *queue) {
    const weir_queue_definition *definition = &queue->definition;
    json_integer_member(json, "depth", queue->depth);
    json_integer_member(json, "inFlight", queue->held);
    json_integer_member(json, "uncommitted", queue->uncommitted);
    json_integer_member(json, "readers", queue->readers);
    json_integer_member(json, "writers", queue->writers);
    json_integer_member(json, "oldestAgeMilliseconds", queue->oldest_age);
    json_integer_member(json, "maxDepth", definition->max_depth);
    json_integer_member(json, "maxMessageLength", definition->max_message_length);
    json_integer_member(json, "backoutThreshold", definition->backout_threshold);
    json_text_member(json, "backoutQueue", definition->backout_queue);
    json_text_member(json, "definitionType",
                     definition->definition_type == WEIR_MQQDT_TEMPORARY_DYNAMIC   ? "temporary"
                     : definition->definition_type == WEIR_MQQDT_PERMANENT_DYNAMIC ? "dynamic"
                                                                                   : "predefined");
    json_text_member(json, "deliverySequence",
                     definition->delivery_sequence == WEIR_MQMDS_FIFO ? "fifo" : "priority");
    json_boolean_member(json, "shareable", definition->shareable != 0);
    json_boolean_member(json, "exclusiveByDefault",
                        definition->default_input_option == WEIR_MQOO_INPUT_EXCLUSIVE);
}

static void write_members(yajl_gen json, const weir_queue_status *queue) {
    const weir_queue_definition *definition = &queue->definition;
    int64_t control = definition->property_control;
    json_text_member(json, "name", definition->name);
    json_text_member(json, "type", queue_is_alias(queue) ? "alias" : "local");
    if (queue_is_alias(queue)) {
        json_text_member(json, "target", definition->target);
    } else {
        write_local_members(json, queue);
    }
    json_integer_member(json, "defaultPriority", definition->default_priority);
    json_boolean_member(json, "persistent",
                        definition->default_persistence == WEIR_MQPER_PERSISTENT);
    json_boolean_member(json, "putInhibited", definition->inhibit_put != 0);
    json_boolean_member(json, "getInhibited", definition->inhibit_get != 0);
    json_text_member(json, "propertyControl",
                     control == WEIR_MQPROP_NONE           ? "none"
                     : control == WEIR_MQPROP_ALL          ? "all"
                     : control == WEIR_MQPROP_FORCE_MQRFH2 ? "force"
                                                           : "compatibility");
    json_text_member(json, "description", definition->description);
}

bool json_write_queues(yajl_gen json, weir_session *session, const json_extra *extra,
                       weir_error *error) {
    queue_list list = {0};
    bool ok = queue_list_read(session, &list, error);
    yajl_gen_map_open(json);
    json_key(json, "queues");
    yajl_gen_array_open(json);
    for (size_t i = 0; i < list.count; i++) {
        yajl_gen_map_open(json);
        write_members(json, &list.queues[i]);
        if (extra) {
            extra->write(extra->context, json, list.queues[i].definition.name);
        }
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    queue_list_free(&list);
    return ok;
}
