# What plugins are built against: the public headers, pkg-config files and a CMake package. Each
# finds the rest relative to itself, so the prefix can be moved.
include(CMakePackageConfigHelpers)

# A sanitized library works only with code that is sanitized too.
if(WEIR_SANITIZE)
    set(package_sanitizers "-fsanitize=${WEIR_SANITIZE} -fno-sanitize-recover=all")
endif()

# Writes the files under a library folder. The headers' folder is given relative to that.
function(weir_write_package folder include_from_library)
    set(templates ${PROJECT_SOURCE_DIR}/cmake/package)
    configure_file(${templates}/weir.pc.in ${folder}/pkgconfig/weir.pc @ONLY)
    configure_file(${templates}/weir-harness.pc.in ${folder}/pkgconfig/weir-harness.pc @ONLY)
    configure_file(${templates}/weir-config.cmake.in ${folder}/cmake/weir/weir-config.cmake @ONLY)
    write_basic_package_version_file(${folder}/cmake/weir/weir-config-version.cmake
        COMPATIBILITY SameMajorVersion)
endfunction()

file(GLOB public_headers CONFIGURE_DEPENDS
    runtime/include/weir/*.h runtime/include/weir/*.def harness/include/weir/*.h)
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weir)

file(RELATIVE_PATH installed_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
weir_write_package(${PROJECT_BINARY_DIR}/package ${installed_headers})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${CMAKE_INSTALL_LIBDIR})

# The build folder serves as a prefix too, so that a plugin can be tried without installing.
weir_write_package(${PROJECT_BINARY_DIR}/lib ../include)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/weir)
foreach(header IN LISTS public_headers)
    get_filename_component(name ${header} NAME)
    file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/weir/${name} SYMBOLIC)
endforeach()
