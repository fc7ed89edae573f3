# Fills a wheel from a finished build: the module, the program, and the headers that `isobit explain` needs.
function(isobit_fill_wheel build)
  set(install "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${CMAKE_COMMAND}]] --install [[${build}]] --strip")
  install(CODE "
    ${install} --component python --prefix [[${SKBUILD_PLATLIB_DIR}]])
    ${install} --component arithmetic --prefix [[${SKBUILD_DATA_DIR}]])
    ${install} --component program --prefix [[${SKBUILD_NULL_DIR}]])
    file(RENAME [[${SKBUILD_NULL_DIR}/bin/isobit]] [[${SKBUILD_SCRIPTS_DIR}/isobit]])"
    COMPONENT wheel)
endfunction()
