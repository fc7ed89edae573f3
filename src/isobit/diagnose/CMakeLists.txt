isobit_module(diagnose isobit::io)

if(ISOBIT_HAS_CUDA)
  # The audit shows what nvcc does when left to itself, so this file gets none of the project's flags.
  set_source_files_properties(audit/gpu_trials.cu PROPERTIES HEADER_FILE_ONLY ON)
  add_subdirectory(audit)
  target_sources(isobit_diagnose PRIVATE $<TARGET_OBJECTS:isobit_audit_gpu>)
endif()
