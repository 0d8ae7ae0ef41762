pkg_check_modules(libxslt IMPORTED_TARGET libxslt>=1.1.34 libexslt)
if(NOT libxslt_FOUND)
    message(WARNING "libxslt 1.1.34 or later was not found, so there will be no XSLT node")
    return()
endif()

weir_node_module(XSLT
    SOURCES named_files.c result.c stylesheet.c xslt.c ../body.c ../faults.c ../memory.c
    LIBRARIES PkgConfig::libxslt PkgConfig::libxml2 Threads::Threads)
