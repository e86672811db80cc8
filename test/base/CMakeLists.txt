offze_add_test(base_error SOURCES error_test.c LIBRARIES offze_base)
offze_add_test(base_rank SOURCES rank_test.c LIBRARIES offze_base)
