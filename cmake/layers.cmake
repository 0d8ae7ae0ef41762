# weir_component(NAME SOURCES file... [USES target...] [LIBRARIES library...])
#
# One part of libweir. It sees its own layer's headers and the include/ folders of the components
# that it uses, so an include that points the wrong way does not compile. The static NAME_archive
# lets unit tests reach what the shared library hides.
function(weir_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    string(REGEX REPLACE "/.*" "" layer ${folder})
    set(layer_dir ${PROJECT_SOURCE_DIR}/${layer})

    add_library(${name} OBJECT ${arg_SOURCES})
    target_include_directories(${name} PUBLIC ${layer_dir}/include PRIVATE ${layer_dir})
    target_compile_options(${name} PRIVATE ${WEIR_LIBRARY_COMPILE_OPTIONS})
    target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
    target_link_libraries(weir PRIVATE ${name})
    target_include_directories(weir INTERFACE ${layer_dir}/include)

    if(WEIR_TESTS)
        list(TRANSFORM arg_USES APPEND _archive)
        add_library(${name}_archive STATIC $<TARGET_OBJECTS:${name}>)
        target_include_directories(${name}_archive INTERFACE ${layer_dir}/include ${layer_dir})
        target_link_libraries(${name}_archive INTERFACE ${arg_USES} ${arg_LIBRARIES})
    endif()
endfunction()
