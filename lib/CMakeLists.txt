foreach(part IN ITEMS base image ze trace runtime)
  list(APPEND library_objects "$<TARGET_OBJECTS:offze_${part}_objects>")
endforeach()

# Named first, so that the command can link it; its objects need the bootstrap compiler.
add_library(offze SHARED ${library_objects})
add_library(offze_static STATIC ${library_objects})
add_library(offze::offze ALIAS offze)
add_library(offze::static ALIAS offze_static)

add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(tool)
add_subdirectory(ze)
add_subdirectory(trace)
add_subdirectory(runtime)
add_subdirectory(driver)

foreach(library IN ITEMS offze offze_static)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${library} PRIVATE "${OFFZE_FFI_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME offze)
endforeach()
set_target_properties(offze PROPERTIES
  VERSION "${PROJECT_VERSION}" SOVERSION "${PROJECT_VERSION_MAJOR}")
set_target_properties(offze_static PROPERTIES EXPORT_NAME static)
target_link_options(offze PRIVATE LINKER:--gc-sections LINKER:-z,nodelete)
