# Makes each source directory one translation unit. The same few Eigen templates dominate the compile
# time of every file, and are then instantiated once per directory.
function(regwire_compile_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${REGWIRE_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_RELOCATABLE ON)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A layer is a static library made of src/<name>, with its public headers in include/regwire/<name>.
# The remaining arguments go to target_link_libraries.
function(regwire_layer name)
  set(target regwire_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  regwire_compile_by_directory(${target} ${sources})
  add_library(regwire::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY regwire_layers ${target})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} ${ARGN} PRIVATE fmt::fmt)
  if(name STREQUAL core)
    target_precompile_headers(${target} PRIVATE ${regwire_common_headers})
  else()
    target_precompile_headers(${target} REUSE_FROM regwire_core)
  endif()
endfunction()

set(regwire_common_headers
  <Eigen/Core> <Eigen/SparseCore> <fmt/format.h> <fmt/ranges.h> <algorithm> <chrono> <deque>
  <filesystem> <fstream> <functional> <map> <memory> <mutex> <optional> <random> <ranges> <set> <span>
  <unordered_map> <unordered_set> <variant>)
