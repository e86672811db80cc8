foreach(part bundle spirv spirv_limits)
  offze_add_test(image_${part} SOURCES ${part}_test.c LIBRARIES offze_image)
  target_include_directories(test_image_${part} SYSTEM PRIVATE "${OFFZE_SPIRV_INCLUDE_DIR}")
  target_compile_definitions(test_image_${part} PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
endforeach()

offze_add_test(image_lower_ptx SOURCES lower_ptx_test.c LIBRARIES offze_image)
set(lowered "${CMAKE_CURRENT_BINARY_DIR}/test_image_lowered.kernels/lowered.offze")
target_compile_definitions(test_image_lower_ptx PRIVATE "BUNDLE_PATH=\"${lowered}\"")
offze_add_test(image_lowered SOURCES lowered_test.c KERNELS kernels/lowered.cl
               LIBRARIES offze LABELS device)
add_dependencies(test_image_lower_ptx test_image_lowered)
