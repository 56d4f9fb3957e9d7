include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/regwire)
get_property(layers GLOBAL PROPERTY regwire_layers)
install(TARGETS regwire)
install(TARGETS ${layers} EXPORT regwire-targets)
install(DIRECTORY include/regwire TYPE INCLUDE)
install(EXPORT regwire-targets NAMESPACE regwire:: DESTINATION ${package_directory})
write_basic_package_version_file(regwire-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/regwire-config.cmake cmake/libraries.cmake
              ${PROJECT_BINARY_DIR}/regwire-config-version.cmake
        DESTINATION ${package_directory})

# For import_library.cmake. Unlike the installed targets, these include the private headers.
export(TARGETS ${layers} regwire_cli NAMESPACE regwire:: FILE regwire-build-targets.cmake)
