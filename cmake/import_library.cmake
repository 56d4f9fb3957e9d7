# Provides regwire::runner and regwire::cli, with their private headers, to the Python and R packages.
# If the environment variable REGWIRE_BUILD_DIR names a build directory of this source tree, its
# libraries are updated and linked. Otherwise the library is compiled as a subproject.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH regwire_source_directory)
include(${CMAKE_CURRENT_LIST_DIR}/settings.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(regwire_build_directory "$ENV{REGWIRE_BUILD_DIR}")
if(NOT regwire_build_directory)
  add_subdirectory(${regwire_source_directory} library EXCLUDE_FROM_ALL)
  return()
endif()

set(regwire_targets_file ${regwire_build_directory}/regwire-build-targets.cmake)
if(NOT IS_ABSOLUTE ${regwire_build_directory} OR NOT EXISTS ${regwire_targets_file})
  message(FATAL_ERROR "REGWIRE_BUILD_DIR (${regwire_build_directory}) must be the absolute path of "
                      "a build directory of regwire; run make, or unset it")
endif()
block()
  # Packages may be built concurrently, but Ninja must not run twice in one directory.
  file(LOCK ${regwire_build_directory} DIRECTORY GUARD FILE)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${regwire_build_directory} --target regwire_cli
                  COMMAND_ERROR_IS_FATAL ANY)
endblock()
include(${regwire_targets_file})
