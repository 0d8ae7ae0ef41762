foreach(topic delivery folds groups hiding options reclaim reports rules search segments store types
        waiting)
    weir_unit_test(queue_${topic}_test weir_embedded ${topic}_test.c fixture.c)
endforeach()

weir_unit_test(queue_model_test weir_embedded
    model/both.c model/choose.c model/get.c model/messages.c model/model_test.c model/put.c
    model/random_input.c model/sequences.c model/units.c fixture.c)
