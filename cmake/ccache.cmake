# Compiles through ccache if it is installed.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND CMAKE_GENERATOR STREQUAL Ninja AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${PROJECT_SOURCE_DIR}/scripts/compile-cached)
endif()
