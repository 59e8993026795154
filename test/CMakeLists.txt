add_custom_target(lstrace-unit-tests)
add_subdirectory(fuzz)
add_subdirectory(unit)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(LSTRACE_LIT NAMES lit lit.py NO_DEFAULT_PATH
  PATHS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)

# The build folder's `lit PATH...` runs some tests, by their source paths.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lit @ONLY CONTENT [[#!/bin/sh
exec python3 "@LSTRACE_LIT@" -sv --param "build=@PROJECT_BINARY_DIR@" "$@"
]])
file(CHMOD ${PROJECT_BINARY_DIR}/lit PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_custom_target(check
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${PROJECT_BINARY_DIR}/lit ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS lstrace-unit-tests
  USES_TERMINAL)
