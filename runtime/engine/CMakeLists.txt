weir_component(weir_engine
    SOURCES bind.c context.c delivery.c engine.c flow.c open_queues.c propagate.c registry.c template.c wiring.c
            worker.c
    USES weir_message weir_queue weir_envelope weir_base)
