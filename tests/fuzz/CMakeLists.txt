# latent-fuzz holds every fuzz target. Only scripts/fuzz builds it; other builds declare it so that
# clang-tidy knows how its sources are compiled.
option(LATENT_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cc)
add_executable(latent-fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
target_sources(latent-fuzz PRIVATE ../../lib/cli/config_file.cc ../../lib/cli/flag.cc)
target_compile_definitions(latent-fuzz PRIVATE "LATENT_TOOLS=\" ft-train lda-train \"")
target_link_libraries(latent-fuzz PRIVATE ${engine_libraries} CLI11::CLI11)

if(LATENT_FUZZ)
  target_link_libraries(latent-fuzz PRIVATE latent-engines)
  foreach(target latent-fuzz latent-engines)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer -w)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      target_compile_options(${target} PRIVATE -msse4.2 -maes -mpclmul)  # Highway's SSE4 target.
    endif()
  endforeach()
  target_link_options(latent-fuzz PRIVATE -fsanitize=fuzzer)
endif()
