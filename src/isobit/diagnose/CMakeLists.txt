isobit_module(diagnose isobit::io)
set_source_files_properties(explain/headers.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOBIT_SOURCE_HEADERS="${PROJECT_SOURCE_DIR}/src")

if(ISOBIT_HAS_CUDA)
  # The audit shows what nvcc does when left to itself, so this file gets none of the project's flags.
  set_source_files_properties(audit/gpu_trials.cu PROPERTIES HEADER_FILE_ONLY ON)
  add_subdirectory(audit)
  target_link_libraries(isobit_diagnose PRIVATE isobit_audit_gpu)
endif()
