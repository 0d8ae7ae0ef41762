# The programs that ./dev bench runs. They are built on request, as the brokers' libraries are
# needed for nothing else.
add_compile_options(-Wno-sign-conversion)

add_library(bench_support OBJECT EXCLUDE_FROM_ALL timing.c mqi/client.c)
target_link_libraries(bench_support PUBLIC mqm_r Threads::Threads)

add_executable(mqi_bench EXCLUDE_FROM_ALL mqi/main.c mqi/relay.c mqi/selection.c)
target_link_libraries(mqi_bench PRIVATE bench_support)

add_executable(bench_client EXCLUDE_FROM_ALL
    clients/body.c clients/main.c clients/move.c clients/nats.c clients/put_get.c
    clients/rabbitmq.c clients/request.c clients/weir.c)
target_link_libraries(bench_client PRIVATE bench_support nats rabbitmq)

add_library(slow_sync MODULE EXCLUDE_FROM_ALL slow_sync.c)

add_custom_target(bench_programs DEPENDS mqi_bench bench_client slow_sync amqp_bench)
set_target_properties(mqi_bench bench_client slow_sync PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
