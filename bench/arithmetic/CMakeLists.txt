# These take long to compile, so bench/arithmetic.py builds them when it is run.
function(arithmetic_benchmark file)
  cmake_path(GET file STEM name)
  add_executable(arithmetic_${name} EXCLUDE_FROM_ALL ${file})
  target_include_directories(arithmetic_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(arithmetic_${name} PRIVATE isobit::compute ${ARGN})
endfunction()

arithmetic_benchmark(accuracy.cpp ${MPFR_LIBRARY})
arithmetic_benchmark(cpu_speed.cpp)
if(ISOBIT_HAS_CUDA)
  arithmetic_benchmark(gpu_speed.cu)
endif()
