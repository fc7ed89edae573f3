isobit_module(advection isobit::solver isobit::flow)
# Vectors of lanes never cross a call that is not inlined, so their calling convention is of no concern.
target_compile_options(isobit_advection PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)
