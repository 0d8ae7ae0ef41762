# The language, warnings and sanitizers that all of Weir is compiled with.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE HASH_NONFATAL_OOM=1)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
    -Wstrict-prototypes -Wmissing-prototypes -fno-semantic-interposition -fstack-protector-strong)

if(WEIR_WERROR)
    add_compile_options(-Werror)
endif()

if(WEIR_SANITIZE)
    add_compile_options(
        -fsanitize=${WEIR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WEIR_SANITIZE})
endif()

if(WEIR_LTO AND NOT WEIR_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # The objects also hold ordinary code, so that only libweir pays for optimizing at link time,
    # and not each unit test.
    set(WEIR_LIBRARY_COMPILE_OPTIONS -flto -ffat-lto-objects)
    set(WEIR_LIBRARY_LINK_OPTIONS -flto=auto)
    add_link_options($<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,weir>>:-fno-lto>)

    # GCC would copy a span with one vector load just after storing its halves, and a descriptor
    # with "rep movs". Both stall the processor.
    add_compile_options(-fno-plt -fno-tree-slp-vectorize)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        add_compile_options(-mstringop-strategy=libcall)
    endif()
endif()
