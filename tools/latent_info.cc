// latent-info: says what a file is, and how a model was made.
#include <optional>
#include <string>
#include <vector>

#include "formats/file_kind.h"
#include "lib/cli/command.h"
#include "lib/fasttext/files/describe.h"
#include "lib/hmm/files/describe.h"
#include "lib/lda/files/describe.h"

namespace {

using namespace latent;

formats::Description Describe(io::Input& input) {
  for (const auto describe :
       {cli::DescribeReport, lda::Describe, fasttext::Describe, hmm::Describe}) {
    if (std::optional<formats::Description> description = describe(input)) return *description;
  }
  const auto kind = formats::IdentifyKind(input.Peek(64));
  throw formats::FormatError(fmt::format("{} a model, or another file that Latent can describe",
                                         kind ? fmt::format("this is {}, not", kind->description)
                                         : input.Peek(1).empty() ? "empty, not"
                                                                 : "not"));
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "latent-info",
       .summary = "Say what a model or another file of these tools holds, and how it was made.",
       .example = "latent-info news.lda\n"
                  "latent-info news.lda languages.ftz tagger.json --json"});
  std::vector<std::string> paths;
  bool is_json = false;
  std::string output_path;
  command.Inputs("FILE", paths, "Models, checkpoints, corpora, chunk files, receipts or reports")
      .Required();
  command.Switch("--json", is_json, "Write a line of JSON for each file");
  command.Output(output_path, "The descriptions");

  return command.Run(argc, argv, [&] {
    using enum data::FileFormat;
    is_json = is_json || data::FormatOfName(output_path) == kJson;
    io::Output output = command.OpenOutput(output_path, is_json ? kJson : kText);
    for (const std::string& path : paths) {
      io::Input input(path, command.context());
      const std::string name = input.name();
      const formats::Description description = data::InFile(name, [&] { return Describe(input); });
      if (!is_json && &path != paths.data()) output.Write("\n");
      output.Write(is_json ? description.Json(name) : description.Text(name));
    }
    output.Commit();
  });
}
