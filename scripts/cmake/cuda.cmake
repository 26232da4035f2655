# Adds the GPU sampler to the library, if there is an nvcc. The runtime is linked statically, and
# looks for the driver only when --device cuda is given.

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "nvcc was not found: --device cuda will be refused")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Code for the A100 and the H100, and PTX that the driver compiles for any other from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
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
foreach(library latent latent-cli)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:latent-cuda>)
  target_link_libraries(${library} PRIVATE $<LINK_ONLY:CUDA::cudart_static>)
endforeach()
set_property(SOURCE lib/lda/gibbs/gpu/no_cuda.cc PROPERTY COMPILE_DEFINITIONS LATENT_HAS_CUDA)
