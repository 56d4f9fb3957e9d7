# The shared library of the R package. ../configure runs this project.
cmake_minimum_required(VERSION 4.4)
project(regwire_r LANGUAGES C CXX)

# tools/library has symbolic links to the library's sources, which R CMD build replaces by copies.
file(REAL_PATH ../tools/library/cmake cmake_directory)
include(${cmake_directory}/import_library.cmake)

add_library(regwire_r MODULE inputs.cpp module.cpp results.cpp)
target_include_directories(regwire_r SYSTEM PRIVATE ${R_INCLUDE_DIR})
# Searched last, since cpp11 bundles another version of fmt.
target_compile_options(regwire_r PRIVATE -idirafter${CPP11_INCLUDE_DIR})
target_link_libraries(regwire_r PRIVATE regwire::runner fmt::fmt)
target_link_options(regwire_r PRIVATE "${own_runtime}" LINKER:--gc-sections,--strip-debug)
set_target_properties(regwire_r PROPERTIES OUTPUT_NAME regwire PREFIX "" UNITY_BUILD ON
                      INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS regwire_r LIBRARY DESTINATION . COMPONENT r)
