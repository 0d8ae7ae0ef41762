weir_unit_test(adapter_test weir_adapter adapter_test.c)
