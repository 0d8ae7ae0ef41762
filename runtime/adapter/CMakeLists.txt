weir_component(weir_adapter
    SOURCES apply.c parse.c words.c
    USES weir_queue weir_formats weir_envelope weir_base)
