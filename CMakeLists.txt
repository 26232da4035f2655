cmake_minimum_required(VERSION 3.22)
project(latent VERSION 0.2.0 LANGUAGES CXX)

option(LATENT_BUILD_TESTS "Build the tests, which need GoogleTest" ON)
option(LATENT_CUDA "Build the GPU sampler, if nvcc is found" ON)
option(BUILD_SHARED_LIBS "Build liblatent as a shared library, and not a static one" ON)
option(LATENT_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
option(LATENT_PARQUET "Build the module for Parquet, if Apache Arrow is found" ON)
set(LATENT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(LATENT_PYTHON "" CACHE FILEPATH "A Python that has scripts/requirements.txt installed")

include(GNUInstallDirs)
include(scripts/cmake/compiler.cmake)

include(scripts/cmake/dependencies.cmake)
latent_find(libcli11-dev CLI11)
latent_find(libeigen3-dev Eigen3 NO_MODULE)
latent_find(libicu-dev ICU COMPONENTS uc)
latent_find(libspdlog-dev spdlog)
if(LATENT_PYTHON)
  set(Python_EXECUTABLE ${LATENT_PYTHON})
endif()
if(LATENT_PYTHON OR SKBUILD)
  latent_find(python3-dev Python 3.10 COMPONENTS Interpreter Development.Module)
endif()
latent_require_found()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

# The engines are compiled once, and go into both of the libraries below.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS formats/*.cc lib/*.cc)
list(FILTER engine_sources EXCLUDE REGEX "/lib/(api|cli|python|data/parquet/arrow|lda/text/icu)/|/mpi_[a-z]+.cc$")
add_library(latent-engines OBJECT ${engine_sources})
set_target_properties(latent-engines PROPERTIES POSITION_INDEPENDENT_CODE ON)
set(engine_libraries BZip2::BZip2 fmt::fmt hwy::hwy Iconv::Iconv simdjson::simdjson Threads::Threads
                     ZLIB::ZLIB zstd::libzstd_shared PkgConfig::latent_libraries latent::stemmer ${CMAKE_DL_LIBS})
target_link_libraries(latent-engines PRIVATE ${engine_libraries} Eigen3::Eigen)
include_directories(${PROJECT_SOURCE_DIR})

# liblatent is for other programs, and exports only lib/api.
file(GLOB api_sources CONFIGURE_DEPENDS lib/api/*.cc)
add_library(latent ${api_sources})
target_compile_features(latent INTERFACE cxx_std_17)
target_link_options(latent PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/scripts/cmake/exports.map
                                   LINKER:--gc-sections LINKER:--as-needed)

# liblatent-cli is private to the tools and the tests, and exports everything.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS lib/cli/*.cc)
add_library(latent-cli SHARED ${cli_sources})
target_link_libraries(latent-cli PUBLIC fmt::fmt Threads::Threads PRIVATE CLI11::CLI11 spdlog::spdlog)

foreach(library latent latent-cli)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:latent-engines>)
  target_link_libraries(${library} PRIVATE ${engine_libraries})
  set_target_properties(${library} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    POSITION_INDEPENDENT_CODE ON
    INSTALL_RPATH "$ORIGIN")
endforeach()
set_source_files_properties(formats/provenance.cc PROPERTIES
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
  target_link_libraries(${tool} PRIVATE latent-cli)
  set_target_properties(${tool} PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  add_dependencies(tools ${tool})
  list(APPEND tools ${tool})
endforeach()
file(GLOB tool_files RELATIVE ${PROJECT_SOURCE_DIR}/tools tools/*.cc)
string(REGEX REPLACE "[.]cc;?" " " tool_names "${tool_files}")
string(REPLACE "_" "-" tool_names "${tool_names}")
set_source_files_properties(lib/cli/config_file.cc PROPERTIES
  COMPILE_DEFINITIONS "LATENT_TOOLS=\" ${tool_names}\"")
include(scripts/cmake/icu.cmake)
include(scripts/cmake/parquet.cmake)
if(MPI_FOUND)
  target_sources(lda-train-mpi PRIVATE lib/parallel/mpi_ranks.cc)
  target_link_libraries(lda-train-mpi PRIVATE MPI::MPI_CXX)
endif()

# For the benchmarks. The modules are for LD_PRELOAD.
add_library(latent-span MODULE EXCLUDE_FROM_ALL scripts/benchmark/span_account.cc)
add_library(latent-idle-gpu MODULE EXCLUDE_FROM_ALL scripts/gpu/idle_device.cc)
add_executable(known-span EXCLUDE_FROM_ALL scripts/benchmark/known_span.cc)
add_executable(draw-corpus EXCLUDE_FROM_ALL scripts/gpu/draw_corpus.cc)
foreach(program known-span draw-corpus)
  target_link_libraries(${program} PRIVATE latent-cli)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
add_custom_target(benchmark-helpers DEPENDS latent-span latent-idle-gpu known-span draw-corpus)

if(Python_FOUND)
  include(scripts/cmake/python.cmake)
endif()
if(SKBUILD)
  include(scripts/cmake/wheel.cmake)
else()
  include(scripts/cmake/manuals.cmake)
  include(scripts/cmake/install.cmake)
  include(scripts/cmake/bundle.cmake)
  include(scripts/cmake/package.cmake)
endif()

if(LATENT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
