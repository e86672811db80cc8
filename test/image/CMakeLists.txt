offze_add_test(image_bundle SOURCES bundle_test.c LIBRARIES offze_compile)
target_compile_definitions(test_image_bundle PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
