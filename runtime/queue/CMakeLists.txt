# The interface alone, which is all that a client needs.
weir_component(weir_queue
    SOURCES dead_letter.c definition.c queue.c whole_group.c
    USES weir_envelope weir_base)

weir_component(weir_embedded
    SOURCES embedded/cache.c embedded/catalog.c embedded/completeness.c embedded/delivery.c
            embedded/enqueue.c embedded/expiry.c embedded/folds.c embedded/frontier.c embedded/get.c
            embedded/groups.c embedded/handle.c embedded/id_index.c embedded/local_queue.c
            embedded/logical_order.c embedded/manager.c embedded/member_tree.c embedded/options.c
            embedded/put.c embedded/put_descriptor.c embedded/reclaim.c embedded/recovery.c
            embedded/reports.c embedded/rows.c embedded/search.c embedded/selection.c
            embedded/session.c embedded/settings.c embedded/destination.c embedded/routes.c
            embedded/glance.c embedded/hold.c embedded/signposts.c embedded/unit.c embedded/writer.c
            store/batch.c store/database.c store/read.c store/record.c store/removals.c
            store/space.c store/store.c store/write.c store/backup.c store/check.c
            store/snapshot.c
    USES weir_queue weir_formats weir_envelope weir_base
    LIBRARIES PkgConfig::sqlite PkgConfig::xxhash)
