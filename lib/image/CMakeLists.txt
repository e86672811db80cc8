offze_add_part(offze_image offze_spirv ZLIB::ZLIB)
target_link_libraries(offze_image_objects PRIVATE ZLIB::ZLIB)
