// A file of flags. It never changes the command line itself, and adds only flags that exist.
#include "lib/cli/config_file.h"

#include "tests/fuzz/harness.h"

namespace latent::fuzz {

void ConfigFile(std::string_view bytes) {
  using Arity = cli::Flag::Arity;
  const cli::Usage usage{{"lda-train"},
                         {{.names = "-j,--threads"},
                          {.names = "--field", .arity = Arity::kRepeated},
                          {.names = "--batch", .arity = Arity::kSwitch}}};
  try {
    const auto arguments = cli::ApplyConfig(std::string(bytes), "flags", usage, {"--threads=2"});
    Expect(arguments.back() == "--threads=2");
    for (const std::string& added : std::span(arguments).first(arguments.size() - 1))
      Expect(added == "--batch" || added.starts_with("--field="));
  } catch (const cli::UsageError& error) {
    Expect(std::string_view(error.what()).starts_with("flags: "));
  }
}

}  // namespace latent::fuzz
