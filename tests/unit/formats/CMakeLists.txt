weir_unit_test(formats_convert_test weir_formats convert_test.c fixture.c)
weir_unit_test(formats_rfh2_test weir_formats rfh2_test.c fixture.c)
