find_package(GTest REQUIRED)
include(GoogleTest)

# Tests call the optimised library; optimising the tests themselves would only slow the build.
add_compile_options(-O1)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
set(LATENT_TEST_FILES "" CACHE STRING "Build only the tests whose paths match this expression")
list(FILTER test_sources INCLUDE REGEX "tests/(support/|${LATENT_TEST_FILES}.*)")
list(FILTER test_sources EXCLUDE REGEX "/tests/fuzz/")
add_executable(latent-tests ${test_sources})
target_link_libraries(latent-tests PRIVATE latent latent-cli hwy::hwy GTest::gmock GTest::gtest_main)
set_property(SOURCE support/sandbox.cc PROPERTY COMPILE_DEFINITIONS
  LATENT_BUILD_DIR="${PROJECT_BINARY_DIR}"
  LATENT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(latent-tests tools)
gtest_discover_tests(latent-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

# In a cross build the tests find the tools as scripts that start the emulator.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  get_target_property(emulated_tools tools MANUALLY_ADDED_DEPENDENCIES)
  foreach(tool IN LISTS emulated_tools)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/${tool}
      CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${tool}>' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()

add_subdirectory(fuzz)

# The Python package, and the comparisons with the Python peers, which scripts/test installs.
# Without them these are skipped.
file(GLOB peer_tests CONFIGURE_DEPENDS lib/python/test_*.py peers/test_*.py)
foreach(script IN LISTS peer_tests)
  get_filename_component(stem ${script} NAME_WE)
  if(LATENT_PYTHON)
    add_test(NAME Peers.${stem} COMMAND ${LATENT_PYTHON} -m pytest -q -p no:cacheprovider ${script})
  else()
    add_test(NAME Peers.${stem} COMMAND sh -c "exit 77")
  endif()
  set_tests_properties(Peers.${stem} PROPERTIES
    LABELS peers
    SKIP_RETURN_CODE 77
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts:${PROJECT_BINARY_DIR}/python
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endforeach()
