weir_component(weir_nodes
    SOURCES builtin.c
            mq/command.c mq/connection.c mq/input.c mq/get.c mq/get_exchange.c mq/put_exchange.c
            mq/output.c mq/queue_name.c mq/reply.c mq/selection.c mq/sending.c
            routing/discard.c routing/filter.c routing/route.c routing/throw.c routing/trace.c
            routing/try_catch.c
            state/aggregate.c state/collect.c state/deduplicate.c state/delay.c
            state/taking.c state/timer.c
            xml/body.c xml/faults.c xml/memory.c xml/validate.c
            transform/compute.c transform/parse.c transform/split.c
    USES weir_engine weir_adapter weir_formats weir_message weir_queue weir_envelope weir_base
    LIBRARIES PkgConfig::libxml2 Threads::Threads)

add_subdirectory(database)
add_subdirectory(file)
add_subdirectory(http/client)
add_subdirectory(http/server)
add_subdirectory(xml/xslt)
