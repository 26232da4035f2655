#include "formats/lda_checkpoint.h"

#include <vector>

#include "formats/container.h"
#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 1;

}  // namespace

void WriteLdaCheckpoint(const LdaCheckpoint& checkpoint, const ByteSink& sink) {
  const std::vector<Section> sections = {{"HEAD", AsBytes(std::span(&checkpoint.head, 1))},
                                         {"RUNS", checkpoint.run},
                                         {"ALPH", AsBytes(checkpoint.alpha)},
                                         {"TOTL", AsBytes(checkpoint.totals)},
                                         {"ROWS", AsBytes(checkpoint.rows)}};
  WriteContainer(kLdaCheckpoint, kVersion, sections, sink);
}

LdaCheckpoint ParseLdaCheckpoint(std::string_view bytes, std::string_view run, size_t topics,
                                 size_t row_values) {
  const Container file(bytes, kLdaCheckpoint, kVersion);
  if (file.Require("RUNS") != run) {
    throw FormatError("a checkpoint of another corpus or other options; delete it to start afresh");
  }
  return {.head = file.RequireArray<LdaCheckpoint::Head>("HEAD", 1).front(),
          .run = file.Require("RUNS"),
          .alpha = file.RequireArray<float>("ALPH", topics),
          .totals = file.RequireArray<double>("TOTL", topics),
          .rows = file.RequireArray<float>("ROWS", row_values)};
}

}  // namespace latent::formats
