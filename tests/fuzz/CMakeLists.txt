# libFuzzer targets, which ./dev builds with Clang. Other builds only describe them to the linter.

# The targets share one global `error`.
add_compile_options(-Wno-shadow)

add_library(fuzz_support OBJECT support/fuzz.c ../unit/support/fake_clock.c)
target_include_directories(fuzz_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ../unit)
target_link_libraries(fuzz_support PUBLIC weir_base_archive)
target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer -no-pie)

add_library(fuzz_messages STATIC support/messages.c)
target_link_libraries(fuzz_messages PUBLIC fuzz_support weir_message_archive)

add_library(fuzz_queues STATIC support/queues.c)
target_link_libraries(fuzz_queues PUBLIC fuzz_support weir_embedded_archive)
target_link_options(fuzz_queues INTERFACE LINKER:--wrap=getrandom)

add_custom_target(fuzz_targets)

# weir_fuzz_target(NAME library...): fuzz_NAME, from NAME.c.
function(weir_fuzz_target name)
    add_executable(fuzz_${name} ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
    add_dependencies(fuzz_targets fuzz_${name})
endfunction()

weir_fuzz_target(adapter weir_adapter_archive)
weir_fuzz_target(lua weir_scripting_archive)
weir_fuzz_target(mqsc fuzz_queues)
weir_fuzz_target(paths fuzz_messages)
weir_fuzz_target(rfh2 weir_formats_archive)
weir_fuzz_target(round_trip fuzz_messages)
weir_fuzz_target(socket fuzz_queues weir_remote_archive)
weir_fuzz_target(stored fuzz_messages weir_embedded_archive)
weir_fuzz_target(templates weir_engine_archive)

# MQSC is part of the program, and its target stands in for reply.c.
set(mqsc_sources attributes.c change.c dispatch.c display.c foreign.c manager.c script.c statement.c)
list(TRANSFORM mqsc_sources PREPEND ${PROJECT_SOURCE_DIR}/app/mqsc/)
target_sources(fuzz_mqsc PRIVATE ${mqsc_sources})
target_include_directories(fuzz_mqsc PRIVATE ${PROJECT_SOURCE_DIR}/app)
