file(GLOB compile_sources CONFIGURE_DEPENDS *.c)
set(query_sources ${compile_sources})
list(FILTER query_sources INCLUDE REGEX "/(main|info[^/]*|inspect[^/]*|selftest[^/]*)\\.c$")
list(REMOVE_ITEM compile_sources ${query_sources} "${CMAKE_CURRENT_SOURCE_DIR}/bootstrap.c")

add_library(offze_compile_command OBJECT ${compile_sources})
offze_set_source_options(offze_compile_command)
target_link_libraries(offze_compile_command PUBLIC offze_compile)

# The command finds offze/kernel.h beside itself, in the build tree as in an installation.
if(NOT EXISTS "${PROJECT_BINARY_DIR}/include")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
endif()

add_executable(offze_bootstrap bootstrap.c)
offze_set_source_options(offze_bootstrap)
target_link_libraries(offze_bootstrap PRIVATE offze_compile_command)
# A generator expression keeps it out of a folder for each configuration.
set_target_properties(offze_bootstrap PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec>")

# It links the static library, so that it and the parts that it also calls share one last error.
add_executable(offze_tool ${query_sources})
add_executable(offze::tool ALIAS offze_tool)
offze_set_source_options(offze_tool)
target_link_libraries(offze_tool PRIVATE offze_static offze_compile_command)
offze_add_kernels(offze_tool "${PROJECT_SOURCE_DIR}/kernels/selftest.cl")
set_target_properties(offze_tool PROPERTIES OUTPUT_NAME offze EXPORT_NAME tool)
