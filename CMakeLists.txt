cmake_minimum_required(VERSION 3.22)
project(latent VERSION 0.1.0 LANGUAGES CXX)

option(LATENT_BUILD_TESTS "Build the tests, which need GoogleTest" ON)
option(LATENT_CUDA "Build the GPU sampler, if nvcc is found" ON)
option(LATENT_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
set(LATENT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(scripts/cmake/compiler.cmake)

find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
find_package(zstd REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS formats/*.cc lib/*.cc)
list(FILTER library_sources EXCLUDE REGEX "/mpi_[a-z]+.cc$")
add_library(latent SHARED ${library_sources})
set_target_properties(latent PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH "$ORIGIN")
# The installed headers need none of what the tools and the tests do.
target_compile_features(latent INTERFACE cxx_std_17)
target_include_directories(latent PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(latent
  PUBLIC $<BUILD_INTERFACE:fmt::fmt> $<BUILD_INTERFACE:Threads::Threads>
  PRIVATE BZip2::BZip2 CLI11::CLI11 hwy::hwy simdjson::simdjson spdlog::spdlog ZLIB::ZLIB
          zstd::libzstd_shared PkgConfig::yaml PkgConfig::deflate PkgConfig::utf8proc)
set_source_files_properties(lib/cli/parser.cc PROPERTIES
  COMPILE_DEFINITIONS LATENT_VERSION="${PROJECT_VERSION}")
include(scripts/cmake/embed.cmake)
if(LATENT_CUDA)
  include(scripts/cmake/cuda.cmake)
endif()

# tools/ft_predict.cc becomes bin/ft-predict, and so on.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.cc)
if(NOT MPI_FOUND)
  list(FILTER tool_sources EXCLUDE REGEX "_mpi.cc$")
endif()
add_custom_target(tools ALL)
foreach(source IN LISTS tool_sources)
  get_filename_component(stem ${source} NAME_WE)
  string(REPLACE "_" "-" tool ${stem})
  add_executable(${tool} ${source})
  target_link_libraries(${tool} PRIVATE latent)
  set_target_properties(${tool} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  add_dependencies(tools ${tool})
  list(APPEND tools ${tool})
endforeach()
if(MPI_FOUND)
  target_sources(lda-train-mpi PRIVATE lib/parallel/mpi_ranks.cc)
  target_link_libraries(lda-train-mpi PRIVATE MPI::MPI_CXX)
endif()

include(scripts/cmake/manuals.cmake)
include(scripts/cmake/install.cmake)
include(scripts/cmake/bundle.cmake)
include(scripts/cmake/package.cmake)

if(LATENT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
