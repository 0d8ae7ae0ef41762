weir_component(weir_envelope
    SOURCES descriptor.c descriptor_codec.c envelope.c field_setting.c mq.c properties.c value.c
    USES weir_base)
