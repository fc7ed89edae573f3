# Parsing the standard library, fmt and GoogleTest takes much of a small file's time, so it is done once.
# A compiler cache would no longer serve files that use a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER AND NOT DEFINED CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# With them, g++ 12 takes "text" + std::string for a copy of more than 2^63 bytes.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(isobit_flags INTERFACE
    "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wno-stringop-overflow;-Wno-array-bounds>>")
endif()

# Makes a target from which others with the same flags, and perhaps more macros, can reuse these headers.
function(isobit_precompiled name)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${name} PRIVATE isobit_flags OpenMP::OpenMP_CXX)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
    <numeric> <optional> <set> <span> <string> <variant> <vector> ${ARGN})
endfunction()

isobit_precompiled(library_headers <fmt/format.h>)
target_link_libraries(library_headers PRIVATE fmt::fmt)
