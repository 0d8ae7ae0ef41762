# What plugin authors test with. It is static, since it uses libweir's host interface, which may
# change between releases.
add_library(weir_harness STATIC harness.c recording.c test_flow.c)
target_include_directories(weir_harness PUBLIC include)
target_link_libraries(weir_harness PUBLIC weir Threads::Threads)
set_target_properties(weir_harness PROPERTIES
    OUTPUT_NAME weir-harness
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS weir_harness ARCHIVE)
