foreach(topic IN ITEMS scan sort select region stall)
  offze_add_test(algorithms_${topic} SOURCES ${topic}_test.c LIBRARIES offze::algorithms
    LABELS device)
endforeach()

# It launches the library's kernels itself.
target_include_directories(test_algorithms_stall PRIVATE
  "$<TARGET_PROPERTY:offze_algorithms,INCLUDE_DIRECTORIES>")
