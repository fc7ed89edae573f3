add_library(isobit_test_support STATIC ranks.cpp solving.cpp)
target_include_directories(isobit_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(isobit_test_support PUBLIC isobit::solver GTest::gmock)
target_compile_options(isobit_test_support PRIVATE -O1)
