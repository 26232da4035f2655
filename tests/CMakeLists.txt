find_package(GTest REQUIRED)
include(GoogleTest)

# Tests call the optimised library; optimising the tests themselves would only slow the build.
add_compile_options(-O1)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
add_executable(latent-tests ${test_sources})
target_link_libraries(latent-tests PRIVATE latent hwy::hwy GTest::gmock GTest::gtest_main)
target_compile_definitions(latent-tests PRIVATE
  LATENT_BIN_DIR="${PROJECT_BINARY_DIR}/bin"
  LATENT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(latent-tests tools)
gtest_discover_tests(latent-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
