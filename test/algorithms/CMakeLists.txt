foreach(topic IN ITEMS scan sort select region)
  offze_add_test(algorithms_${topic} SOURCES ${topic}_test.c LIBRARIES offze::algorithms
    LABELS device)
endforeach()
