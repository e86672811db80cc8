offze_add_part(offze_spirv offze_base)

find_path(OFFZE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)
target_include_directories(offze_spirv_objects SYSTEM PRIVATE "${OFFZE_SPIRV_INCLUDE_DIR}")
