offze_add_test(compile_lowered SOURCES lowered_test.c KERNELS kernels/lowered.cl kernels/idioms.cu
               LIBRARIES offze LABELS device)

offze_add_test(compile_edges SOURCES edges_test.c KERNELS kernels/edges.cl
               LIBRARIES offze LABELS device)

offze_add_test(compile_ptx SOURCES ptx_test.c LIBRARIES offze_compile)
set(bundles "${CMAKE_CURRENT_BINARY_DIR}/test_compile_lowered.kernels")
target_compile_definitions(test_compile_ptx PRIVATE "BUNDLES=\"${bundles}\"")
add_dependencies(test_compile_ptx test_compile_lowered)
