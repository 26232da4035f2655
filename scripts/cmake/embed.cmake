# Wraps each .html file of the library in a raw string literal, for a source file to include:
# lib/a/b.html becomes "lib/a/b.html.inc".
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} lib/*.html)
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${PROJECT_SOURCE_DIR}/${page} contents)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${page}.inc
    CONTENT "R\"html(@contents@)html\"\n" @ONLY)
  string(REGEX REPLACE "[.]html$" ".cc" source ${page})
  set_source_files_properties(${source} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/embedded)
endforeach()
