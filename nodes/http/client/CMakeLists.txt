pkg_check_modules(libcurl IMPORTED_TARGET libcurl>=7.87)
if(NOT libcurl_FOUND)
    message(WARNING "libcurl 7.87 or later was not found, so there will be no HTTPRequest node")
    return()
endif()

weir_node_module(HTTPRequest
    SOURCES config.c exchange.c request.c response.c transfer.c url.c
            ../common/content_type.c ../common/headers.c
    LIBRARIES PkgConfig::libcurl)
