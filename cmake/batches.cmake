# The files of a folder use the same templates, so they compile in half the time as one unit. Their private
# names must then differ.

# The fuzzer replaces these in the libraries, object by object, so they share no unit with other files.
set(reader_patterns
  advection/case*.cpp advection/starting_array.cpp
  diagnose/compare/text*.cpp diagnose/compare/tables.cpp
  flow/calendar.cpp flow/dimensions.cpp flow/file_axis.cpp flow/file_component.cpp flow/file_times.cpp
  flow/units.cpp
  formula/postfix.cpp formula/translator.cpp
  io/archive.cpp io/checkpoint_file.cpp
  io/arrays/array_file.cpp io/arrays/classic_header.cpp io/arrays/hdf5.cpp io/arrays/npy.cpp
  io/overrides.cpp io/parameters.cpp io/setting.cpp io/toml_tidying.cpp io/words.cpp
  reactor/import/*.cpp reactor/input/*.cpp reactor/*/reader.cpp
  run/checkpoints.cpp run/scan/points.cpp run/scan/table.cpp
  surface/import/*.cpp surface/reading/*.cpp surface/model/shape.cpp surface/model/pattern.cpp
  surface/observing/earlier_result.cpp)
foreach(pattern ${reader_patterns})
  file(GLOB matches CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/isobit/${pattern})
  if(NOT matches)
    message(FATAL_ERROR "No reader matches ${pattern}, so the fuzzer would not watch it")
  endif()
  list(APPEND ISOBIT_READERS ${matches})
endforeach()

# Compiles a target's C++ files by folder, but for those with inner loops, whose inlining should not depend on
# their neighbours. CMake also leaves out files that have flags of their own.
function(isobit_batch target)
  set(hot processor compute surface/engines surface/events/kernel surface/tiles surface/trials
    reactor/drift reactor/kinetics reactor/nodal reactor/solve advection/remap)
  list(JOIN hot "|" hot)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ISOBIT_BATCHES} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    if(NOT name MATCHES "\\.cpp$" OR name MATCHES "^src/isobit/(${hot})/")
      continue()
    endif()
    cmake_path(GET name PARENT_PATH group)
    if(source IN_LIST ISOBIT_READERS)
      string(APPEND group _readers)
    endif()
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# g++ takes a batched file for a header, whose classes must not hold private types.
if(ISOBIT_BATCHES AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(isobit_flags INTERFACE "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>>")
endif()
