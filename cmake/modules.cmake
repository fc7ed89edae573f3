# The C++ files under a folder, and its CUDA files in a CUDA build.
function(isobit_sources result folder)
  set(patterns ${folder}/*.cpp)
  if(ISOBIT_HAS_CUDA)
    list(APPEND patterns ${folder}/*.cu)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the library isobit::NAME from the current folder. Further arguments are its public dependencies.
function(isobit_module name)
  isobit_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(isobit_${name} STATIC ${sources})
  add_library(isobit::${name} ALIAS isobit_${name})
  target_link_libraries(isobit_${name} PUBLIC isobit_flags ${ARGN})
  isobit_batch(isobit_${name})
  # Only the modules below io/ are without fmt.
  if(TARGET isobit_io)
    target_precompile_headers(isobit_${name} REUSE_FROM library_headers)
  endif()
endfunction()
