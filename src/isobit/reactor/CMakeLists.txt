isobit_module(reactor isobit::solver isobit::flow)
# Packs of four doubles are only passed between inlined functions, so their ABI without AVX does not matter.
if(NOT ISOBIT_NEEDS_AVX2)
  target_compile_options(isobit_reactor PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)
endif()
