add_subdirectory(common)

# offze_add_driver(name) makes lib/offze/lib<name>.so of the core and the current folder's back end.
# It is never unloaded, since its threads, and those of the libraries that it uses, outlive any
# dlclose.
function(offze_add_driver name)
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(${name} MODULE ${sources} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.c"
    $<TARGET_OBJECTS:offze_driver_core_objects>)
  offze_set_source_options(${name})
  target_link_libraries(${name} PRIVATE offze_compile)
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${exports}" LINKER:-Bsymbolic,--gc-sections,-z,nodelete)
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/offze" LINK_DEPENDS "${exports}")
endfunction()

foreach(folder IN ITEMS strict cpu cuda)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
