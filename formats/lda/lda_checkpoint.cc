#include "formats/lda/lda_checkpoint.h"

#include <algorithm>
#include <vector>

#include "formats/container.h"
#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 2;

}  // namespace

void WriteLdaCheckpoint(const LdaCheckpoint& checkpoint, const ByteSink& sink) {
  std::vector<Section> sections = {
      {"HEAD", AsBytes(std::span(&checkpoint.head, 1))},
      {"CONC", AsBytes(std::span(&checkpoint.earlier_concentration, 1))},
      {"RUNS", checkpoint.run},
      {"ALPH", AsBytes(checkpoint.alpha)},
      {"TOTL", AsBytes(checkpoint.totals)},
      {"ROWS", AsBytes(checkpoint.rows)}};
  if (!checkpoint.assignments.empty())
    sections.push_back({"ASGN", AsBytes(checkpoint.assignments)});
  if (!checkpoint.orders.empty()) sections.push_back({"ORDR", AsBytes(checkpoint.orders)});
  if (!checkpoint.added.empty()) sections.push_back({"ADDS", AsBytes(checkpoint.added)});
  const bool is_new = !checkpoint.orders.empty() || !checkpoint.added.empty();
  WriteContainer(kLdaCheckpoint, is_new ? kVersion : 1, sections, sink);
}

LdaCheckpoint ParseLdaCheckpointHead(std::string_view bytes) {
  const Container file(bytes, kLdaCheckpoint, kVersion);
  return {.head = file.RequireArray<LdaCheckpoint::Head>("HEAD", 1).front(),
          .run = file.Require("RUNS")};
}

LdaCheckpoint ParseLdaCheckpoint(std::string_view bytes, std::string_view run,
                                 const LdaCheckpoint::Sizes& sizes) {
  const Container file(bytes, kLdaCheckpoint, kVersion);
  if (file.Require("RUNS") != run) {
    throw FormatError(
        "a checkpoint of another corpus, other options or another number of ranks; "
        "repeat the command that wrote it, or delete it to start afresh");
  }
  const bool has_added = sizes.added > 0 && file.version() > 1;
  LdaCheckpoint checkpoint{.head = file.RequireArray<LdaCheckpoint::Head>("HEAD", 1).front(),
                           .run = file.Require("RUNS"),
                           .alpha = file.RequireArray<float>("ALPH", sizes.alpha),
                           .totals = file.RequireArray<double>("TOTL", sizes.totals),
                           .rows = file.RequireArray<float>("ROWS", has_added ? 0 : sizes.rows)};
  if (has_added) checkpoint.added = file.RequireArray<float>("ADDS", sizes.added);
  if (file.Find("CONC")) checkpoint.earlier_concentration = file.RequireArray<double>("CONC", 1)[0];
  if (sizes.assignments == 0) return checkpoint;
  checkpoint.assignments = file.RequireArray<uint16_t>("ASGN", sizes.assignments);
  if (std::ranges::max(checkpoint.assignments) >= sizes.alpha) {
    throw FormatError("damaged: a token has a topic that does not exist");
  }
  if (file.version() == 1) return checkpoint;
  checkpoint.orders = file.RequireArray<LdaCheckpoint::TokenOrder>("ORDR", sizes.ranks);
  return checkpoint;
}

}  // namespace latent::formats
