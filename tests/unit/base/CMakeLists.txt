weir_unit_test(test_text weir_base test_text.c)
weir_unit_test(test_memory weir_base test_memory.c)
