# Bundles page/ into one HTML template, and embeds that in regwire_report.
find_program(ESBUILD esbuild REQUIRED DOC "Bundles the scripts of the report")

set(page_directory ${CMAKE_CURRENT_LIST_DIR}/page)
set(page_bundle ${PROJECT_BINARY_DIR}/generated/report_page.js)
set(page_source ${PROJECT_BINARY_DIR}/generated/report_page.cpp)
set(embed_script ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page_directory}/*)

add_custom_command(
  OUTPUT ${page_source}
  BYPRODUCTS ${page_bundle}
  DEPENDS ${page_files} ${embed_script} ${CMAKE_CURRENT_LIST_DIR}/page.cpp.in
  WORKING_DIRECTORY ${page_directory}
  COMMAND ${ESBUILD} main.js --bundle --format=iife --target=es2022 --charset=utf8
          --minify-whitespace --log-level=warning --outfile=${page_bundle}
  COMMAND ${CMAKE_COMMAND} -Dbundle=${page_bundle} -Doutput=${page_source} -P ${embed_script}
  COMMENT "Bundling the report's page"
  VERBATIM)
target_sources(regwire_report PRIVATE ${page_source})
