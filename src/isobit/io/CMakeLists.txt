isobit_module(io isobit::formula fmt::fmt)
target_include_directories(isobit_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(isobit_io PRIVATE XXH_INLINE_ALL)
target_link_libraries(isobit_io
  PUBLIC isobit_hdf5
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG tomlplusplus::tomlplusplus)
target_compile_definitions(isobit_io PUBLIC ISOBIT_VERSION="${PROJECT_VERSION}")
include(arrays/sources.cmake OPTIONAL)
