offze_add_part(offze_image offze_spirv ZLIB::ZLIB)
