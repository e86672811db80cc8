foreach(topic IN ITEMS ids group atomic constant truth memory)
  offze_add_test(kernel_${topic} SOURCES ${topic}_test.c KERNELS ${topic}.cl
    LIBRARIES offze LABELS device)
endforeach()
offze_add_test(kernel_stubs SOURCES stubs_test.c KERNELS stubs.cl LIBRARIES offze LABELS device)
