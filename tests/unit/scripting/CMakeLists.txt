add_library(scripting_fixture STATIC fixture.c)
target_link_libraries(scripting_fixture PUBLIC test_support weir_scripting_archive)
target_compile_options(scripting_fixture PRIVATE -Wno-conversion -Wno-pedantic -Wno-format-extra-args)

foreach(topic blocks conversion csv decimal formulas inference json library limits loading memory numbers
              paths runs stock writing)
    weir_unit_test(scripting_${topic}_test weir_scripting ${topic}_test.c)
    target_link_libraries(scripting_${topic}_test PRIVATE scripting_fixture)
endforeach()

target_link_options(scripting_memory_test PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_compile_definitions(scripting_stock_test
    PRIVATE GENERATORS="${CMAKE_CURRENT_SOURCE_DIR}/generators.lua")
