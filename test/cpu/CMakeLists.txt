if(TARGET ze_offze_cpu)
  offze_add_test(cpu SOURCES cpu_test.c KERNELS kernels.cl LIBRARIES offze ${CMAKE_DL_LIBS})
  offze_add_kernels(test_cpu kernels.cl NAME bare PREFIX bare_ OPTIONS --no-native)
endif()
