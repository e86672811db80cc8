foreach(part IN ITEMS base spirv image ze trace call runtime)
  list(APPEND library_objects "$<TARGET_OBJECTS:offze_${part}_objects>")
endforeach()

# Named first, so that the command can link it; its objects need the bootstrap compiler.
add_library(offze SHARED ${library_objects})
add_library(offze_static STATIC ${library_objects})
add_library(offze::offze ALIAS offze)
add_library(offze::static ALIAS offze_static)

add_subdirectory(base)
add_subdirectory(spirv)
add_subdirectory(image)
add_subdirectory(compile)
add_subdirectory(tool)
add_subdirectory(cc)
add_subdirectory(ze)
add_subdirectory(trace)
add_subdirectory(call)
add_subdirectory(runtime)
add_subdirectory(driver)
add_subdirectory(algorithms)
add_subdirectory(cuda)

foreach(library IN ITEMS offze offze_static)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  # By plain names once installed, since the machine may be another.
  target_link_libraries(${library} PRIVATE
    "$<BUILD_INTERFACE:${OFFZE_FFI_LIBRARY}>" $<INSTALL_INTERFACE:ffi>
    "$<BUILD_INTERFACE:${ZLIB_LIBRARIES}>" $<INSTALL_INTERFACE:z> -pthread m ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME offze)
endforeach()
set_target_properties(offze PROPERTIES
  VERSION "${PROJECT_VERSION}" SOVERSION "${PROJECT_VERSION_MAJOR}")
set_target_properties(offze_static PROPERTIES EXPORT_NAME static)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(offze PROPERTIES LINK_DEPENDS "${exports}")
target_link_options(offze PRIVATE
  "LINKER:--version-script=${exports}" LINKER:--gc-sections,-Bsymbolic-functions
  LINKER:-z,nodelete)

# A linker that has a sysroot looks for the library's own dependencies only below that.
foreach(dependency IN ITEMS "${OFFZE_FFI_LIBRARY}" "${ZLIB_LIBRARY}")
  cmake_path(GET dependency PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    target_link_options(offze INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath-link=${folder}>")
  endif()
endforeach()

# Whoever builds a program with either library gets the drivers too, and can find them.
set(run_path "LINKER:-rpath,$<TARGET_FILE_DIR:offze::static>/offze")
if(offze_is_top_level)
  set(run_path "$<INSTALL_INTERFACE:${run_path}>") # the project's own programs are beside them
endif()
target_link_options(offze_static INTERFACE "${run_path}")
foreach(driver IN ITEMS ze_offze_cpu ze_offze_cuda)
  if(TARGET ${driver})
    add_dependencies(offze ${driver})
    add_dependencies(offze_static ${driver})
  endif()
endforeach()
