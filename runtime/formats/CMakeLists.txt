weir_component(weir_formats
    SOURCES convert.c folder_reader.c folder_syntax.c folder_writer.c rfh2.c rfh2_layout.c
            transcode.c
    USES weir_envelope weir_base
    LIBRARIES PkgConfig::libxml2 Threads::Threads)
