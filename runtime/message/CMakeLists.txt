weir_component(weir_message
    SOURCES arrays.c clone.c copy.c describe.c document.c domain.c edit.c field.c gather.c heap.c
            message.c mqmd.c pack.c part.c path.c path_compile.c properties.c records.c root.c
            selector.c sibling_index.c siblings.c split.c text.c transport.c tree.c workspace.c
            compare.c difference_list.c esql.c
            blob/blob.c
            csv/convert.c csv/csv.c csv/dialect.c csv/layout.c csv/parse.c csv/record.c
            csv/stream.c csv/write.c
            json/convert.c json/json.c json/memory.c json/parse.c json/scan.c json/stream.c
            json/write.c
            xml/convert.c xml/encoding.c xml/entities.c xml/parse.c xml/references.c xml/sax.c
            xml/scope.c xml/stream.c xml/syntax.c xml/write.c xml/xml.c
    USES weir_envelope weir_base
    LIBRARIES PkgConfig::libxml2 PkgConfig::xxhash PkgConfig::yajl ${CSV_LIBRARY} Threads::Threads)
