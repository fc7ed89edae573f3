# Tests compile several times faster at this level; the code under test keeps its own.
set(test_flags $<$<COMPILE_LANGUAGE:CXX>:-O1>)
isobit_precompiled(test_headers <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)
# As CMake compiles a program's files.
target_compile_options(test_headers PRIVATE ${test_flags} -fPIE)

# Makes tests/NAME_tests from the current folder. Further arguments are the libraries under test.
function(isobit_tests name)
  isobit_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  list(FILTER sources EXCLUDE REGEX "/programs/")
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE isobit_flags GTest::gtest_main GTest::gmock ${ARGN})
  target_compile_options(${name}_tests PRIVATE ${test_flags})
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  isobit_batch(${name}_tests)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt ${PROJECT_SOURCE_DIR}/bench/*/CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
  add_subdirectory(${folder} ${PROJECT_BINARY_DIR}/${relative})
endforeach()
