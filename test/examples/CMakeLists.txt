# Each example checks its own answer.
function(offze_add_example_test name)
  if(TARGET ${name})
    offze_register_test(example_${name} COMMAND ${ARGN} LABELS example)
  else()
    offze_skip_test(example_${name} "${name} was not built")
  endif()
endfunction()

foreach(name saxpy wave subscriber print_graph round_trip pump linear_ids tutorial
    histogram)
  offze_add_example_test(${name} ${name})
endforeach()
offze_add_example_test(heat heat heat.ppm 128 101)
offze_add_example_test(cg cg 12 cg.dot)
offze_add_example_test(nbody nbody 300 20)
offze_add_example_test(particles particles 50001 12)
offze_add_example_test(cublas cublas)
offze_add_example_test(lapack lapack 128)
offze_add_example_test(heat_mpi sh "${CMAKE_CURRENT_SOURCE_DIR}/same_field.sh"
  "${MPIEXEC_EXECUTABLE}" "$<TARGET_FILE:heat_mpi>")

if(TARGET openmp_owner AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(folder "${PROJECT_SOURCE_DIR}/examples/vendor")
  offze_add_example(openmp_stand_in "${folder}/product.cl" "${folder}/openmp_owner.c" openmp_stand_in.c)
  offze_set_test_options(openmp_stand_in)
  target_compile_options(openmp_stand_in PRIVATE -fopenmp)
  target_link_options(openmp_stand_in PRIVATE -fopenmp)
  offze_add_example_test(openmp_stand_in openmp_stand_in)
else()
  offze_add_example_test(openmp_owner openmp_owner)
endif()

if(NOT TARGET tutorial)
  return()
endif()

# The tutorial's planted bug is found, and its profile counts every launch, in steps too.
offze_register_test(example_tutorial_bug COMMAND env OFFZE_CHECK=1 $<TARGET_FILE:tutorial> --wrong)
set_tests_properties(example_tutorial_bug PROPERTIES PASS_REGULAR_EXPRESSION
  "tutorial.c:[0-9]+: kernel smooth wrote outside argument 1 .to.[^\n]* at byte offset 400000"
  FAIL_REGULAR_EXPRESSION "check: [^\n]*outside.*check: [^\n]*outside.*check: [^\n]*outside")
offze_register_test(example_tutorial_profile COMMAND env OFFZE_PROFILE=1 $<TARGET_FILE:tutorial>)
set_tests_properties(example_tutorial_profile PROPERTIES
  PASS_REGULAR_EXPRESSION "\nsmooth +200 [^\n]* tutorial.c:[0-9]+\n" FAIL_REGULAR_EXPRESSION FAILED)
