cmake_minimum_required(VERSION 3.18)
project(weir VERSION 0.1.0 LANGUAGES C)

option(WEIR_TESTS "Build the tests" ON)
option(WEIR_WERROR "Treat compiler warnings as errors" OFF)
option(WEIR_LTO "Tune for speed, across the files of libweir; not with sanitizers" ON)
set(WEIR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/modules.cmake)

# Each layer adds its objects to the one shared library.
add_library(weir SHARED)
target_link_options(weir PRIVATE
    LINKER:--no-undefined LINKER:-Bsymbolic-functions ${WEIR_LIBRARY_LINK_OPTIONS})
set_target_properties(weir PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS weir LIBRARY)

add_subdirectory(runtime)
add_subdirectory(scripting)
add_subdirectory(flows)
add_subdirectory(nodes)
add_subdirectory(harness)
add_subdirectory(app)

include(cmake/package.cmake)
include(cmake/cpack.cmake)

if(WEIR_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
    add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
    add_subdirectory(tests/bench)
endif()
