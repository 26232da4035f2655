# latent-fuzz holds every fuzz target. Only scripts/fuzz builds it; other builds declare it so that
# clang-tidy knows how its sources are compiled.
option(LATENT_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cc)
add_executable(latent-fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(latent-fuzz PRIVATE ${engine_libraries})

if(LATENT_FUZZ)
  # The readers, and as much of each engine as uses a model that has just been read.
  set(engines "fasttext/(predict/)?[^/]+$|fasttext/files/(word_vectors|records|json_examples)|hmm/(viterbi/|files/|spooled_stack)|lda/.*(inference|fitter|/kernels)|lda/(files/|topics|corpus|term_)")
  get_target_property(sources latent-engines SOURCES)
  list(FILTER sources INCLUDE REGEX "/formats/|/lib/(data/|io/|parallel/|simd/|${engines})")
  list(FILTER sources EXCLUDE REGEX "/(plan|decode|memory_budget|train_on_files|observations|checkpoint_file|corpus_partition)\\.cc$")
  target_sources(latent-fuzz PRIVATE ${sources})
  target_precompile_headers(latent-fuzz PRIVATE <algorithm> <filesystem> <functional> <memory> <fmt/format.h>)
  target_compile_definitions(latent-fuzz PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
  target_compile_options(latent-fuzz PRIVATE -fsanitize=fuzzer -w)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(latent-fuzz PRIVATE -msse4.2 -maes -mpclmul)  # Highway's SSE4 target.
  endif()
  target_link_options(latent-fuzz PRIVATE -fsanitize=fuzzer)
endif()
