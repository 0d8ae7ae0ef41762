cmake_minimum_required(VERSION 3.18)
project(Example LANGUAGES C)

find_package(weir REQUIRED)
weir_add_plugin(Example node.c)

find_package(PkgConfig REQUIRED)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
add_executable(node_test node_test.c node.c)
target_link_libraries(node_test PRIVATE weir::harness PkgConfig::check)

enable_testing()
add_test(NAME node_test COMMAND node_test)
