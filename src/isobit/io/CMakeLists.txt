isobit_module(io isobit::formula fmt::fmt)
target_include_directories(isobit_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Results are seldom in a cache when they are hashed, and the usual prefetch is too short for that.
target_compile_definitions(isobit_io PRIVATE XXH_INLINE_ALL XXH_PREFETCH_DIST=2048)
target_link_libraries(isobit_io
  PUBLIC isobit::hdf5
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG tomlplusplus::tomlplusplus)
target_compile_definitions(isobit_io PUBLIC ISOBIT_VERSION="${PROJECT_VERSION}")

target_compile_definitions(isobit_io PUBLIC ISOBIT_HAS_NETCDF=$<BOOL:${ISOBIT_NETCDF}>)
if(ISOBIT_NETCDF)
  # Loaded on first use: with all that it links, it would more than double the program's start-up time.
  file(REAL_PATH ${NETCDF_LIBRARY} netcdf_file)
  string(REGEX REPLACE "^.*/([^/]*\\.so(\\.[0-9]+)?)[^/]*$" "\\1" netcdf_name ${netcdf_file})
  set_source_files_properties(arrays/netcdf.cpp PROPERTIES COMPILE_DEFINITIONS ISOBIT_NETCDF_LIBRARY="${netcdf_name}")
  target_include_directories(isobit_io SYSTEM PRIVATE ${NETCDF_INCLUDE_DIR})
  target_link_libraries(isobit_io PRIVATE ${CMAKE_DL_LIBS})
  cmake_path(GET NETCDF_LIBRARY PARENT_PATH netcdf_folder)
  if(NOT netcdf_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    target_link_options(isobit_io INTERFACE LINKER:-rpath,${netcdf_folder})
  endif()
endif()
