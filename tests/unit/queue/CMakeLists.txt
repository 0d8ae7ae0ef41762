weir_unit_test(test_queue_rules weir_embedded test_rules.c fixture.c)
weir_unit_test(test_queue_store weir_embedded test_store.c fixture.c)
