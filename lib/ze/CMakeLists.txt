offze_add_part(offze_ze offze_base)
