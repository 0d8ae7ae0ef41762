# Programs that use the library from outside. The system tests build theirs against the installed
# copy; they are named here so that the linter knows how they are compiled.
file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/system/mqi/*.c)
add_library(mqi_programs OBJECT EXCLUDE_FROM_ALL
    ${programs} ${PROJECT_SOURCE_DIR}/tests/system/mq_connector/recorder.c
    ${PROJECT_SOURCE_DIR}/samples/mqi-consumer/consumer.c)
target_compile_options(mqi_programs PRIVATE -Wno-write-strings)
target_link_libraries(mqi_programs PRIVATE mqm_r PkgConfig::check)
