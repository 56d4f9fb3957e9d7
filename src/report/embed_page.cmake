# Inlines the style sheet and the script `bundle` in index.html, and writes the C++ source `output`.
file(READ ${CMAKE_CURRENT_LIST_DIR}/page/index.html page)
file(READ ${CMAKE_CURRENT_LIST_DIR}/page/style.css style)
file(READ ${bundle} script)
string(REPLACE "/* STYLE */" "${style}" page "${page}")
string(REPLACE "/* SCRIPT */" "${script}" page "${page}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/page.cpp.in ${output} @ONLY)
