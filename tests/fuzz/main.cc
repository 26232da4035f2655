// libFuzzer's entry points. --target=NAME chooses the target; libFuzzer ignores flags of that form.
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <span>
#include <vector>

#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

using Target = void (*)(std::string_view);

Target target = nullptr;

Target FindTarget(std::span<char*> arguments) {
  const std::map<std::string, Target> targets = {{"bzip2", Bzip2},
                                                 {"chunk_file", ChunkFile},
                                                 {"fasttext_model", FastTextModel},
                                                 {"hmm_model", HmmModel},
                                                 {"json_lines", JsonLines},
                                                 {"matrix", Matrix},
                                                 {"receipt", Receipt},
                                                 {"records", Records},
                                                 {"sequence_text", SequenceText},
                                                 {"series", Series},
                                                 {"shards", Shards},
                                                 {"streams", Streams},
                                                 {"config_file", ConfigFile},
                                                 {"thresholds", Thresholds},
                                                 {"topic_model", TopicModel},
                                                 {"word_lists", WordLists}};
  for (const auto& [name, function] : targets) {
    for (const char* argument : arguments) {
      if (argument == "--target=" + name) return function;
    }
  }
  fmt::print(stderr, "give --target=NAME, where tests/fuzz/NAME.cc is a target\n");
  std::exit(2);
}

// libzstd reserves address space for the window that a frame declares, and touches it only as data
// arrives. libFuzzer would report that as a huge allocation, so no frame declares much.
void NarrowZstdWindows(std::span<char> bytes) {
  constexpr std::string_view kMagic = "\x28\xB5\x2F\xFD";
  const std::string_view text(bytes.data(), bytes.size());
  for (size_t at = 0; (at = text.find(kMagic, at)) != text.npos && at + 6 <= text.size(); ++at) {
    bytes[at + 4] &= 0x7F;
    if (const bool has_window = (bytes[at + 4] & 0x20) == 0; has_window) bytes[at + 5] &= 0x5F;
  }
}

}  // namespace
}  // namespace latent::fuzz

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  latent::fuzz::target = latent::fuzz::FindTarget({*argv, static_cast<size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<char> bytes(data, data + size);
  latent::fuzz::NarrowZstdWindows(bytes);
  latent::fuzz::target({bytes.data(), bytes.size()});
  return 0;
}
