offze_add_test(base_error SOURCES error_test.c LIBRARIES offze_base)
offze_add_test(base_rank SOURCES rank_test.c LIBRARIES offze_base)
offze_add_test(base_file SOURCES file_test.c LIBRARIES offze_base)
offze_add_test(base_json SOURCES json_test.c LIBRARIES offze_base)

offze_add_test(base_intern SOURCES intern_test.c LIBRARIES offze_base)
offze_add_test(base_intervals SOURCES intervals_test.c LIBRARIES offze_base)
offze_add_test(base_lock SOURCES lock_test.c "${PROJECT_SOURCE_DIR}/lib/base/lock.c")
target_compile_options(test_base_lock PRIVATE -UNDEBUG)
