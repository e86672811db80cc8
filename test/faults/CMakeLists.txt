offze_add_test(faults SOURCES allocation.c fault.c faults_test.c level_zero.c scenarios.c
  LIBRARIES test_common offze_static LABELS device)
foreach(function malloc calloc realloc aligned_alloc strdup asprintf free pthread_create
                 ofz_ze_fill_from_driver ofz_ze_fill_from_loader)
  target_link_options(test_faults PRIVATE "LINKER:--wrap=${function}")
endforeach()
