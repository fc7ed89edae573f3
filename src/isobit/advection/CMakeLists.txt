isobit_module(advection isobit::solver isobit::flow)
# Vectors of lanes never cross a call that is not inlined, so their calling convention is of no concern.
target_compile_options(isobit_advection PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)

# A build for AVX2 also holds the sweep's passes for AVX-512, and takes them where the processor has it.
target_compile_definitions(isobit_advection PRIVATE ISOBIT_HAS_EIGHT_LANES=$<BOOL:${ISOBIT_NEEDS_AVX2}>)
if(ISOBIT_NEEDS_AVX2)
  set_source_files_properties(remap/cpu/eight_lanes.cpp PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512dq" SKIP_PRECOMPILE_HEADERS ON)
endif()
