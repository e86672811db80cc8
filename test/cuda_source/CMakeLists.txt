foreach(name IN ITEMS half integers language math)
  offze_add_test(kernel_cuda_${name} LABELS device)
  offze_add_cuda_sources(test_kernel_cuda_${name} ${name}.cu)
endforeach()
offze_add_test(kernel_cuda_fast_math LABELS device)
offze_add_cuda_sources(test_kernel_cuda_fast_math fast_math.cu OPTIONS --use_fast_math)
offze_add_test(kernel_cuda_warp LABELS device)
offze_add_cuda_sources(test_kernel_cuda_warp warp.cu SEPARABLE) # so that this way is tested too

offze_add_test(kernel_cuda_stubs SOURCES stubs_test.c KERNELS kernels.cu LIBRARIES offze::offze
  LABELS device)
offze_register_test(cuda_command
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh" $<TARGET_FILE:offze::cc>)
