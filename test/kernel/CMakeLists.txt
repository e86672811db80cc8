foreach(topic IN ITEMS ids group barrier atomic constant truth memory sub_group vector
    arithmetic)
  offze_add_test(kernel_${topic} SOURCES ${topic}_test.c KERNELS ${topic}.cl
    LIBRARIES offze LABELS device)
endforeach()
offze_add_test(kernel_stubs SOURCES stubs_test.c KERNELS stubs.cl LIBRARIES offze LABELS device)

offze_add_test(kernel_language SOURCES language_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_language language.cl OPTIONS -cl-std=CL3.0)
offze_add_kernels(test_kernel_language ordinary.cl objects.clcpp)
offze_add_kernels(test_kernel_language templates.cl OPTIONS -cl-std=CLC++2021)

# The same cases, with descriptions for debuggers.
offze_add_test(kernel_language_debug SOURCES language_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_language_debug language.cl OPTIONS -g -cl-std=CL3.0)
offze_add_kernels(test_kernel_language_debug ordinary.cl objects.clcpp OPTIONS -g)
offze_add_kernels(test_kernel_language_debug templates.cl OPTIONS -g -cl-std=CLC++2021)

offze_add_test(kernel_views SOURCES views_test.c LIBRARIES offze LABELS device)
set(flags -DFROM_FLAG=4 -Wall -Werror)
offze_add_kernels(test_kernel_views views.cl NAME views_1_2 OPTIONS ${flags})
offze_add_kernels(test_kernel_views views.cl NAME views_3_0 PREFIX newer_
  OPTIONS -cl-std=CL3.0 ${flags})
offze_add_kernels(test_kernel_views views.cl NAME views_cpp PREFIX cpp_
  OPTIONS -cl-std=CLC++2021 ${flags})

offze_add_test(kernel_variant SOURCES variant_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_variant variant.cl VARIANTS COUNT=1,2,8)
offze_add_kernels(test_kernel_variant variant_types.cl VARIANTS T=float,long
  OPTIONS -cl-std=CLC++2021)

offze_add_test(kernel_link SOURCES link_test.c LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_link link.cl LINK link_more.cl OPTIONS -cl-std=CL3.0)

offze_add_test(kernel_separate SOURCES separate_test.c LIBRARIES offze LABELS device)
set(flags --separate-kernels --no-native -cl-std=CL3.0)
offze_add_kernels(test_kernel_separate separate.cl OPTIONS ${flags})
offze_add_kernels(test_kernel_separate separate.cl NAME joined PREFIX joined_
  DEFINITIONS HAS_VARIABLE OPTIONS ${flags})

offze_add_test(kernel_assert SOURCES assert_test.c KERNELS assert.cl assert_group.cl
  LIBRARIES offze LABELS device)
offze_add_kernels(test_kernel_assert assert_group.cl NAME cpp PREFIX cpp_ OPTIONS -cl-std=CLC++2021)
offze_add_kernels(test_kernel_assert assert.cl NAME quiet PREFIX quiet_ DEFINITIONS NDEBUG)

find_program(OFFZE_DPCPP icpx DOC "DPC++, for tests, an example and the benchmarks' SYCL peers")
if(OFFZE_DPCPP)
  set(module "${CMAKE_CURRENT_BINARY_DIR}/dpcpp.spv")
  add_custom_command(OUTPUT "${module}"
    COMMAND "${OFFZE_DPCPP}" -fsycl -fsycl-device-only -fsycl-device-obj=spirv -O2
            "${CMAKE_CURRENT_SOURCE_DIR}/dpcpp.cpp" -o "${module}"
    DEPENDS dpcpp.cpp VERBATIM)
  # Strict mode's older profiles would refuse this version of SPIR-V.
  offze_add_test(kernel_dpcpp SOURCES dpcpp_test.c LIBRARIES offze)
  set_tests_properties(kernel_dpcpp PROPERTIES LABELS device)
  offze_add_kernels(test_kernel_dpcpp "${module}" OPTIONS --spirv-version=1.6)
else()
  offze_skip_test(kernel_dpcpp "DPC++ was not found")
endif()
