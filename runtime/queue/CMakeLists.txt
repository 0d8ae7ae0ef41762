# The interface alone, which is all that a client needs.
weir_component(weir_queue
    SOURCES dead_letter.c definition.c queue.c
    USES weir_envelope weir_base)

weir_component(weir_embedded
    SOURCES embedded/cache.c embedded/catalog.c embedded/expiry.c embedded/get.c
            embedded/id_index.c embedded/local_queue.c embedded/manager.c embedded/put.c
            embedded/recovery.c embedded/rows.c embedded/session.c embedded/unit.c embedded/writer.c
            store/batch.c store/database.c store/read.c store/record.c store/store.c store/write.c
    USES weir_queue weir_envelope weir_base
    LIBRARIES PkgConfig::sqlite PkgConfig::xxhash)
