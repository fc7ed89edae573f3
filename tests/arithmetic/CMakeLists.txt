isobit_tests(arithmetic isobit::compute ${MPFR_LIBRARY})
target_include_directories(arithmetic_tests SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
# At the level of the other tests, the array forms would not be vectorised.
set_source_files_properties(elementary_test.cpp float_sweep_test.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

if(ISOBIT_HAS_CUDA)
  # Built as a user might: with none of the project's flags.
  add_library(arithmetic_fast_math OBJECT programs/with_fast_math.cu)
  target_link_libraries(arithmetic_fast_math PRIVATE isobit::arithmetic)
  target_include_directories(arithmetic_fast_math PRIVATE ..)
  target_compile_definitions(arithmetic_fast_math PRIVATE ISOBIT_HAS_CUDA=1)
  target_compile_options(arithmetic_fast_math PRIVATE --use_fast_math)
  target_link_libraries(arithmetic_tests PRIVATE arithmetic_fast_math)
endif()
