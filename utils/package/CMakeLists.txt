# The build folder has the shape of an install prefix, so each of these files goes there first.
include(CMakePackageConfigHelpers)
set(cmake_package ${PROJECT_BINARY_DIR}/lib/cmake/lstrace)
configure_file(lstrace-config.cmake.in ${cmake_package}/lstrace-config.cmake @ONLY)
configure_file(lstrace-flags.cmake ${cmake_package}/ COPYONLY)
configure_file(lstrace-targets.cmake ${cmake_package}/ COPYONLY)
write_basic_package_version_file(${cmake_package}/lstrace-config-version.cmake
  COMPATIBILITY SameMinorVersion)

# pkg-config would drop the repeated word.
string(REPLACE "-Xclang " "-Xclang=" pkg_config_flags "${LSTRACE_CODEGEN_FLAGS}")
configure_file(lstrace.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/lstrace.pc @ONLY)

install(DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/lib
  DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY man/ DESTINATION share/man/man1)
install(DIRECTORY completion/ DESTINATION share/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/lstrace)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE.txt
  DESTINATION share/doc/lstrace)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "lstrace maintainers <maintainers@users.noreply.lstrace.example>")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A clang plugin and a runtime record each call and each value that a local\nvariable takes. The lstrace command reads the trace.")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
