# weir_node_module(TypeName SOURCES file... [LIBRARIES library...])
#
# A node type with heavy dependencies, as the plugin weir/nodes/TypeName.so beside libweir. It is
# loaded when a flow first uses the name. Like any plugin, it sees the public headers alone.
function(weir_node_module type)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(target weir_module_${type})

    add_library(${target} MODULE ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE weir ${arg_LIBRARIES})
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
    set_target_properties(${target} PROPERTIES
        PREFIX ""
        OUTPUT_NAME ${type}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weir/nodes
        INSTALL_RPATH "$ORIGIN/../..")
    install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weir/nodes)
endfunction()
