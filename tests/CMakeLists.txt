file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(regwire_tests ${sources})
regwire_compile_by_directory(regwire_tests ${sources})
set_target_properties(regwire_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(regwire_tests PRIVATE .)
target_link_libraries(regwire_tests PRIVATE regwire_runner fmt::fmt ZLIB::ZLIB HDF5::HDF5
                      GTest::gmock GTest::gtest_main)
# Optimising the tests themselves would cost more time than it saves.
target_compile_options(regwire_tests PRIVATE -O0)
target_precompile_headers(regwire_tests PRIVATE ${regwire_common_headers} <gtest/gtest.h> <gmock/gmock.h>)
add_test(NAME regwire_tests COMMAND regwire_tests --gtest_brief=1)
# BLAS reports invalid arguments only by printing them.
set_tests_properties(regwire_tests PROPERTIES FAIL_REGULAR_EXPRESSION "had an illegal value")
