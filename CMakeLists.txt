cmake_minimum_required(VERSION 3.25)
project(isobit VERSION 0.1.0 LANGUAGES C CXX)

option(ISOBIT_CUDA "Build for NVIDIA GPUs where a CUDA toolkit is found" ON)
option(ISOBIT_MPI "Split runs over the ranks of mpirun" OFF)
option(ISOBIT_NETCDF "Read NetCDF files" ON)
option(ISOBIT_BASELINE "Run on any x86-64 processor: the same bits, slowly" OFF)
option(ISOBIT_PYTHON "Build the Python module" OFF)
option(ISOBIT_TESTS "Build the tests and the benchmark programs" OFF)

include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# A module depends only on those before it.
foreach(module arithmetic compute formula io solver flow surface reactor advection run diagnose examples)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/isobit/${module}/CMakeLists.txt)
    add_subdirectory(src/isobit/${module})
  endif()
endforeach()
add_subdirectory(app)
if(ISOBIT_PYTHON)
  add_subdirectory(python)
endif()

if(ISOBIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
