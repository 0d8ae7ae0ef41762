weir_component(weir_remote
    SOURCES client.c link.c protocol.c serve.c server.c socket.c
    USES weir_queue weir_envelope weir_base)
