# Wraps each .html file of the library in a raw string literal, for a source file to include:
# lib/a/b.html becomes "lib/a/b.html.inc".
file(GLOB_RECURSE html_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} lib/*.html)
foreach(html IN LISTS html_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html})
  file(READ ${PROJECT_SOURCE_DIR}/${html} html_text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${html}.inc
    CONTENT "R\"html(@html_text@)html\"\n" @ONLY)
  string(REGEX REPLACE "[.]html$" ".cc" html_source ${html})
  set_source_files_properties(${html_source} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/embedded)
endforeach()
