target_compile_definitions(isobit_io PUBLIC ISOBIT_HAS_NETCDF=$<BOOL:${ISOBIT_NETCDF}>)
if(ISOBIT_NETCDF)
  # Loaded on first use: with all that it links, it would more than double the program's start-up time.
  list(GET netcdf_LINK_LIBRARIES 0 netcdf_library)
  file(REAL_PATH ${netcdf_library} netcdf_library)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/netcdf.cpp PROPERTIES
    COMPILE_DEFINITIONS ISOBIT_NETCDF_LIBRARY="${netcdf_library}")
  target_include_directories(isobit_io SYSTEM PRIVATE ${netcdf_INCLUDE_DIRS})
  target_link_libraries(isobit_io PRIVATE ${CMAKE_DL_LIBS})
endif()
