weir_component(weir_message
    SOURCES clone.c copy.c describe.c document.c domain.c edit.c field.c gather.c heap.c message.c
            mqmd.c pack.c part.c path.c path_compile.c properties.c root.c selector.c
            sibling_index.c siblings.c tree.c workspace.c
            blob/blob.c
            xml/encoding.c xml/entities.c xml/parse.c xml/references.c xml/sax.c xml/syntax.c
            xml/write.c xml/xml.c
    USES weir_envelope weir_base
    LIBRARIES PkgConfig::libxml2 PkgConfig::xxhash Threads::Threads)
