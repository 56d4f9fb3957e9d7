# Gives regwire::regwire, the whole library, and one target per layer, such as regwire::methods.
include(CMakeFindDependencyMacro)

# FindHDF5 needs the C language.
enable_language(C)
block(SCOPE_FOR VARIABLES)
  set(BLA_VENDOR OpenBLAS)
  find_package(BLAS REQUIRED)
endblock()
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
find_dependency(Eigen3 CONFIG)
find_dependency(fmt)
find_dependency(HDF5 COMPONENTS C)
find_dependency(ICU COMPONENTS uc)
find_dependency(pugixml)
find_dependency(Threads)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/regwire-targets.cmake)
if(NOT TARGET regwire::regwire)
  add_library(regwire::regwire ALIAS regwire::runner)
endif()
