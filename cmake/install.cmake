# The components `program`, `arithmetic` and `solvers`. python/ adds one for wheels.
include(CMakePackageConfigHelpers)

# `isobit explain` looks for ../include from the program, so these folders are fixed.
set(config lib/cmake/isobit)
install(TARGETS isobit DESTINATION bin COMPONENT program)

install(DIRECTORY src/isobit/arithmetic DESTINATION include/isobit COMPONENT arithmetic PATTERN CMakeLists.txt EXCLUDE)
install(TARGETS isobit_arithmetic EXPORT arithmetic)
install(EXPORT arithmetic NAMESPACE isobit:: DESTINATION ${config} COMPONENT arithmetic)
configure_file(cmake/isobit-config.cmake.in package/isobit-config.cmake @ONLY)
write_basic_package_version_file(package/isobit-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${config} COMPONENT arithmetic)

list(REMOVE_ITEM ISOBIT_MODULES arithmetic)
foreach(module ${ISOBIT_MODULES})
  install(DIRECTORY src/isobit/${module} DESTINATION include/isobit COMPONENT solvers
    FILES_MATCHING REGEX "\\.(hpp|cuh)$")
  set_target_properties(isobit_${module} PROPERTIES EXPORT_NAME ${module})
  install(TARGETS isobit_${module} EXPORT solvers DESTINATION lib COMPONENT solvers)
endforeach()
install(TARGETS isobit_flags EXPORT solvers)
install(EXPORT solvers NAMESPACE isobit:: DESTINATION ${config} COMPONENT solvers)
install(FILES cmake/dependencies.cmake cmake/packages.txt DESTINATION ${config} COMPONENT solvers)
