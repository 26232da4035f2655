# Language level, warnings and floating-point rules for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Designated initialisers leave members at their defaults on purpose, and GCC 12 reports
  # overlapping copies inside std::string's operator+ that cannot happen (GCC bug 105329).
  add_compile_options(-Wno-missing-field-initializers -Wno-restrict)
endif()
if(LATENT_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# Exact results depend on one rounding per operation: a kernel that wants a fused multiply-add
# asks for it by name. For the same reason nothing is built with -ffast-math or -march=native.
add_compile_options(-ffp-contract=off -fno-math-errno)

# Lets calls inside the shared library be inlined.
add_compile_options(-fno-semantic-interposition)

# The kernels are built for AVX-512, AVX2 and SSE4 on x86, NEON on Arm, and plain scalar code.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # They keep vectors in arrays, which SVE does not allow. That leaves nothing to choose. Unless
  # the choosing is turned off, Highway compiles NEON for the crypto extension, and GCC then cannot
  # put a vector into a std::array.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
                          TOOLCHAIN_MISS_SYS_AUXV_H)
else()
  # Newer versions of Highway add targets, and would make SSE2 the least one.
  add_compile_definitions("HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_EMU128|HWY_SCALAR)")
endif()

if(LATENT_SANITIZE)
  add_compile_options(-fsanitize=${LATENT_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${LATENT_SANITIZE})
  if(LATENT_SANITIZE MATCHES "address|thread")
    add_compile_definitions(LATENT_SANITIZED_HEAP)
  endif()
  if(LATENT_SANITIZE MATCHES "thread")
    add_compile_definitions(LATENT_SANITIZED_THREADS)
  endif()
endif()

# The builds that only serve to run the tests take half the time with these headers precompiled.
# The ordinary build does without, since they would hide a missing include.
function(precompile_common_headers)
  set(headers <algorithm> <array> <atomic> <cmath> <filesystem> <functional> <memory> <mutex>
              <optional> <span> <string> <unordered_map> <vector> <fmt/format.h>)
  target_precompile_headers(latent-engines PRIVATE ${headers})
  target_precompile_headers(latent-cli PRIVATE ${headers})
  target_precompile_headers(latent-tests PRIVATE ${headers} <random> <gmock/gmock.h>)
endfunction()
if(LATENT_BUILD_TESTS AND (LATENT_SANITIZE OR CMAKE_CROSSCOMPILING_EMULATOR))
  cmake_language(DEFER CALL precompile_common_headers)
endif()
