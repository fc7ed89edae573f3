isobit_module(compute isobit::arithmetic OpenMP::OpenMP_CXX)
if(ISOBIT_HAS_CUDA)
  target_link_libraries(isobit_compute PUBLIC CUDA::cudart_static)
endif()
