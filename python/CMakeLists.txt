# The project that pip builds.
cmake_minimum_required(VERSION 4.4)
project(regwire_python LANGUAGES C CXX)

include(../cmake/import_library.cmake)
include(module.cmake)
