# Each example checks its own answer.
function(offze_add_example_test name)
  if(TARGET ${name})
    offze_register_test(example_${name} COMMAND ${ARGN} LABELS example)
  else()
    offze_skip_test(example_${name} "${name} was not built")
  endif()
endfunction()

foreach(name saxpy wave subscriber print_graph round_trip pump linear_ids)
  offze_add_example_test(${name} ${name})
endforeach()
offze_add_example_test(heat heat heat.ppm 128 101)
offze_add_example_test(cg cg 12 cg.dot)
offze_add_example_test(nbody nbody 300 20)
offze_add_example_test(lapack lapack 128)
offze_add_example_test(heat_mpi sh "${CMAKE_CURRENT_SOURCE_DIR}/same_field.sh"
  "${MPIEXEC_EXECUTABLE}" "$<TARGET_FILE:heat_mpi>")
