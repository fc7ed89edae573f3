# Header-only, and usable without the rest of isobit.
add_library(isobit_arithmetic INTERFACE)
add_library(isobit::arithmetic ALIAS isobit_arithmetic)
cmake_path(SET include_root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_include_directories(isobit_arithmetic INTERFACE $<BUILD_INTERFACE:${include_root}> $<INSTALL_INTERFACE:include>)
set_target_properties(isobit_arithmetic PROPERTIES EXPORT_NAME arithmetic)
target_compile_features(isobit_arithmetic INTERFACE cxx_std_17)
