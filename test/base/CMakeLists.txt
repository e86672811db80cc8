offze_add_test(base_error SOURCES error_test.c LIBRARIES offze_base)
offze_add_test(base_rank SOURCES rank_test.c LIBRARIES offze_base)
offze_add_test(base_file SOURCES file_test.c LIBRARIES offze_base)
offze_add_test(base_json SOURCES json_test.c LIBRARIES offze_base)
