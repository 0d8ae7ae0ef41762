add_executable(harness_test harness_test.c)
target_link_libraries(harness_test PRIVATE weir_harness test_support)
add_test(NAME harness_test COMMAND harness_test)

# The system tests build these against the installed copy. They are named here so that they get the
# strict warnings, and so that the linter knows how they are compiled.
add_library(plugin_sources OBJECT
    ${PROJECT_SOURCE_DIR}/app/templates/node/node.c
    ${PROJECT_SOURCE_DIR}/app/templates/node/node_test.c
    ${PROJECT_SOURCE_DIR}/samples/c-plugin/luhn.c
    ${PROJECT_SOURCE_DIR}/tests/system/plugins/failing_allocator.c
    ${PROJECT_SOURCE_DIR}/tests/system/plugins/held_sync.c
    ${PROJECT_SOURCE_DIR}/tests/system/plugins/words.c)
target_link_libraries(plugin_sources PRIVATE weir_harness PkgConfig::check)
