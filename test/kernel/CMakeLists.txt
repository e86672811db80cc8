foreach(topic IN ITEMS ids group atomic constant truth memory sub_group)
  offze_add_test(kernel_${topic} SOURCES ${topic}_test.c KERNELS ${topic}.cl
    LIBRARIES offze LABELS device)
endforeach()
offze_add_test(kernel_stubs SOURCES stubs_test.c KERNELS stubs.cl LIBRARIES offze LABELS device)

offze_add_test(kernel_language SOURCES language_test.c  LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_language language.cl OPTIONS -cl-std=CL3.0)
offze_add_kernels(test_kernel_language templates.cl OPTIONS -cl-std=CLC++2021)

offze_add_test(kernel_variant SOURCES variant_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_variant variant.cl VARIANTS COUNT=1,2,8)
offze_add_kernels(test_kernel_variant variant_types.cl VARIANTS T=float,long
  OPTIONS -cl-std=CLC++2021)

offze_add_test(kernel_link SOURCES link_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_link link.cl LINK link_more.cl OPTIONS -cl-std=CL3.0)

offze_add_test(kernel_assert SOURCES assert_test.c KERNELS assert.cl assert_group.cl
  LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_assert assert.cl NAME quiet PREFIX quiet_ DEFINITIONS NDEBUG)
