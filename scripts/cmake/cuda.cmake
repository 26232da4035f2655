# Adds the GPU sampler to the library, if there is an nvcc. The runtime is linked statically, and
# looks for the driver only when --device cuda is given.

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "nvcc was not found: --device cuda will be refused")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE cuda_banner)
string(REGEX REPLACE ".*release ([0-9]+[.][0-9]+).*" "\\1" cuda_release "${cuda_banner}")
if(cuda_release VERSION_LESS 11.8)
  message(STATUS "nvcc is older than 11.8: --device cuda will be refused")
  return()
endif()

# A driver cannot compile the PTX of a newer toolkit, so each family of cards gets its own code.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  if(cuda_release VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
endif()
enable_language(CUDA)

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS lib/*.cu)
add_library(latent-cuda OBJECT ${cuda_sources})
# The options replace those of compiler.cmake, which are for the host's compiler.
set(cuda_options --expt-relaxed-constexpr --use_fast_math -Xcompiler=-Wall,-Wextra)
if(LATENT_WARNINGS_AS_ERRORS)
  list(APPEND cuda_options --Werror=all-warnings)
endif()
set_target_properties(latent-cuda PROPERTIES
  COMPILE_OPTIONS "${cuda_options}"
  CUDA_STANDARD 17
  POSITION_INDEPENDENT_CODE ON)

find_package(CUDAToolkit REQUIRED)
# NVIDIA's installer, its Debian packages and its Python wheels each have their own place for the licence.
file(GLOB cuda_licence_dirs ${CUDAToolkit_BIN_DIR}/.. /usr/share/doc/cuda-cudart-*
  /usr/share/doc/nvidia-cuda-dev ${CUDAToolkit_BIN_DIR}/../dist-info/nvidia_cuda_runtime*/licenses)
find_file(LATENT_CUDA_LICENCE NAMES EULA.txt License.txt LICENSE copyright
  PATHS ${cuda_licence_dirs} NO_DEFAULT_PATH DOC "The licence of the CUDA runtime")

foreach(library latent latent-cli)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:latent-cuda>)
  target_link_libraries(${library} PRIVATE $<LINK_ONLY:CUDA::cudart_static>)
endforeach()
set_property(SOURCE lib/lda/gibbs/gpu/no_cuda.cc PROPERTY COMPILE_DEFINITIONS LATENT_HAS_CUDA)
