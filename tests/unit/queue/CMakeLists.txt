weir_unit_test(queue_rules_test weir_embedded rules_test.c fixture.c)
weir_unit_test(queue_store_test weir_embedded store_test.c fixture.c)
