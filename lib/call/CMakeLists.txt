# The library and the algorithms each absorb these objects, so they use only the public API.
offze_add_part(offze_call)
