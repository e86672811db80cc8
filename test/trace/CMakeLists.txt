foreach(part demangle dot trace)
  offze_add_test(trace_${part} SOURCES ${part}_test.c LIBRARIES offze_trace)
endforeach()
