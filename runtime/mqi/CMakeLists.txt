# The library for programs written for IBM MQ. It is laid out as they expect, under lib/weir/mqm.
set(mqi_place lib/weir/mqm)
set(mqi_folder ${PROJECT_BINARY_DIR}/${mqi_place})

include(headers/generate.cmake)
file(GLOB_RECURSE mqi_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include CONFIGURE_DEPENDS
    include/*.h)
foreach(header IN LISTS mqi_headers)
    configure_file(include/${header} ${mqi_folder}/inc/${header} COPYONLY)
endforeach()

# From an archive the linker takes only what a client needs.
add_library(weir_mqi_runtime STATIC
    $<TARGET_OBJECTS:weir_base> $<TARGET_OBJECTS:weir_envelope> $<TARGET_OBJECTS:weir_queue>
    $<TARGET_OBJECTS:weir_remote>)

add_library(mqm_r SHARED
    attributes.c callback.c connect.c connection.c consume.c descriptor.c dispatch.c fields.c get.c
    message_handle.c object.c property.c property_name.c property_value.c put.c unit.c
    unsupported.c)
target_include_directories(mqm_r
    PUBLIC include ${mqi_folder}/inc
    PRIVATE ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(mqm_r PRIVATE weir_mqi_runtime Threads::Threads)

# Its threads and their destructors may outlive a dlclose(), so it is never unloaded.
target_link_options(mqm_r PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
    LINKER:-Bsymbolic-functions LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(mqm_r PROPERTIES
    C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${mqi_folder}/lib64
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS mqm_r LIBRARY DESTINATION ${mqi_place}/lib64)
install(DIRECTORY ${mqi_folder}/inc DESTINATION ${mqi_place})

file(MAKE_DIRECTORY ${mqi_folder}/lib64)
foreach(name mqm mqic mqic_r)
    file(CREATE_LINK libmqm_r.so ${mqi_folder}/lib64/lib${name}.so SYMBOLIC)
    install(FILES ${mqi_folder}/lib64/lib${name}.so DESTINATION ${mqi_place}/lib64)
endforeach()

# A program can load a sanitized library only if it is sanitized too.
if(WEIR_SANITIZE)
    set(mqi_sanitizers "-fsanitize=${WEIR_SANITIZE} -fno-sanitize-recover=all")
endif()
configure_file(weir-mqi.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/weir-mqi.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/weir-mqi.pc DESTINATION lib/pkgconfig)
