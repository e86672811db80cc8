foreach(part demangle dot trace)
  offze_add_test(trace_${part} SOURCES ${part}_test.c LIBRARIES offze_trace)
endforeach()

offze_add_test(trace_device SOURCES device_test.c KERNELS sample.cl LIBRARIES offze::offze
  LABELS device)
