# The libraries Weir stands on. docs/architecture.md says why each was chosen.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

pkg_check_modules(libxml2 REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)

# The 000 variant passes by value and keeps rounding mode and flags out of global state.
find_library(DECIMAL_LIBRARY bidgcc000 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
