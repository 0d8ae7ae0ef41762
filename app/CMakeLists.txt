add_executable(weir_program
    adapter_option.c command_line.c loaded_project.c main.c matching.c message_source.c output.c
    connection_option.c reading.c service_manager.c
    queue_list.c requeue.c json/write_queue.c server/history.c
    api/body_view.c api/browse.c api/queues.c api/session.c
    api/rest/get.c api/rest/ids.c api/rest/message.c api/rest/properties.c api/rest/routes.c
    ${PROJECT_SOURCE_DIR}/nodes/http/common/content_type.c
    admin/admin.c admin/modules.c admin/token_file.c
    api/console.c api/health.c api/metrics.c api/prometheus.c
    api/api.c api/transfers.c api/client.c api/deployment.c api/flows.c
    catalog/facts.c catalog/file_elements.c catalog/json.c catalog/pages.c catalog/xsd.c
    commands/check.c commands/eval.c commands/get.c commands/mqsc.c commands/put.c
    commands/new.c commands/nodes.c commands/queues.c commands/requeue.c commands/run.c
    commands/deploy.c commands/status.c
    commands/graph.c commands/store.c log.c store/backup.c
    commands/test.c testing/hooks.c testing/native.c testing/values.c
    help/complete.c help/live_names.c help/manual.c
    json/parse.c json/read_envelope.c json/reader.c json/write_envelope.c json/writer.c
    mqsc/attributes.c mqsc/change.c mqsc/dispatch.c mqsc/display.c mqsc/foreign.c mqsc/manager.c
    mqsc/reply.c mqsc/script.c mqsc/statement.c
    server/bundle.c server/bundle_files.c server/deploy.c server/notes.c server/orphans.c
    server/served_flow.c server/server.c server/stranded.c server/watch.c
    api/traces.c commands/trace.c trace/backlog.c trace/credentials.c trace/journey.c
    trace/match.c trace/print.c trace/tracer.c trace/transcript.c
    commands/replay.c replay/events.c replay/player.c replay/report.c replay/request_changes.c
    store/client.c store/data_directory.c store/events.c store/host.c store/keeper.c)

include(templates/embed.cmake)
weir_embed_folder(templates/node node_template)
weir_embed_folder(templates/project project_template)
weir_embed_folder(console console_files)
weir_embed_folder(testing/lua test_runner_files)
add_subdirectory(admin)

target_include_directories(weir_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/nodes)
target_compile_definitions(weir_program PRIVATE WEIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(weir_program PRIVATE weir PkgConfig::popt PkgConfig::xxhash PkgConfig::yajl
    PkgConfig::lua Threads::Threads ${CMAKE_DL_LIBS})

get_property(modules GLOBAL PROPERTY WEIR_MODULES)
if(modules)
    add_dependencies(weir_program ${modules})
endif()

# The library is found relative to the program, so any prefix works and can be moved.
file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weir_program PROPERTIES
    OUTPUT_NAME weir
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    INSTALL_RPATH "$ORIGIN/${library_from_program}")
install(TARGETS weir_program RUNTIME)
install(FILES ${PROJECT_SOURCE_DIR}/docs/flow.xsd DESTINATION ${CMAKE_INSTALL_DATADIR}/weir)
