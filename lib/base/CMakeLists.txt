offze_add_part(offze_base)
