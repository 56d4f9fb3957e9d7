# The Python package. pip builds it through CMakeLists.txt in this directory, and the top-level
# option REGWIRE_PYTHON lays it out in build/python.
find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

set(package_source ${CMAKE_CURRENT_LIST_DIR}/regwire)
set(package ${PROJECT_BINARY_DIR}/python/regwire)

# Python would import a leftover version-specific module in preference to the stable-ABI one.
file(REMOVE ${package}/_core.${Python_SOABI}.so)

file(GLOB bindings CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${bindings})
set_target_properties(_core PROPERTIES UNITY_BUILD ON)
target_link_libraries(_core PRIVATE regwire::cli fmt::fmt)
target_link_options(_core PRIVATE "${own_runtime}")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH_USE_LINK_PATH ON)
nanobind_add_stub(regwire_core_stub MODULE _core OUTPUT ${package}/_core.pyi
                  PYTHON_PATH ${package} DEPENDS _core)

set(generator ${CMAKE_CURRENT_LIST_DIR}/generate_commands.py)
add_custom_command(OUTPUT ${package}/_commands.py DEPENDS _core ${generator}
                   COMMAND ${Python_EXECUTABLE} ${generator} ${package})
add_custom_target(regwire_python ALL DEPENDS ${package}/_commands.py)
add_dependencies(regwire_python regwire_core_stub)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION regwire COMPONENT python)
  install(FILES ${package}/_commands.py ${package}/_core.pyi DESTINATION regwire COMPONENT python)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/_regwire_command.py DESTINATION . COMPONENT python)
else()
  # Symbolic links, so that an edit of the Python source needs no rebuild.
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${package_source}
       ${package_source}/*.py ${package_source}/py.typed)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${package_source}/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
