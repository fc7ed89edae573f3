# Makes tests/NAME_tests from the current folder. Further arguments are the libraries under test.
function(isobit_tests name)
  isobit_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  list(FILTER sources EXCLUDE REGEX "/programs/")
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_tests PRIVATE isobit_flags GTest::gtest_main GTest::gmock ${ARGN})
  # Tests compile several times faster at this level; the code under test keeps its own.
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt ${PROJECT_SOURCE_DIR}/bench/*/CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
  add_subdirectory(${folder} ${PROJECT_BINARY_DIR}/${relative})
endforeach()
