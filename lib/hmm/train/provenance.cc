#include "lib/hmm/train/provenance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "formats/hmm/hmm_json.h"

namespace latent::hmm {
namespace {

using formats::AsBytes;

std::string_view NameOf(Covariance covariance) {
  return covariance == Covariance::kDiagonal    ? "diag"
         : covariance == Covariance::kFull      ? "full"
         : covariance == Covariance::kSpherical ? "spherical"
                                                : "tied";
}

std::vector<std::string_view> NamesOf(Parts parts) {
  std::vector<std::string_view> names;
  if (parts.start) names.emplace_back("start");
  if (parts.transition) names.emplace_back("transition");
  if (parts.emission) names.emplace_back(parts.variance ? "emission" : "means");
  if (parts.variance && !parts.emission) names.emplace_back("variances");
  return names;
}

// Most defaults go without saying.
std::string FlagsOf(const Observations& observations, const TrainOptions& options,
                    std::span<const size_t> state_counts) {
  std::string flags = options.init ? fmt::format("--states {}", options.init->states.size())
                                   : fmt::format("--states {}", fmt::join(state_counts, ","));
  const auto add = [&](std::string_view name, const auto& value) {
    flags += fmt::format(" --{} {}", name, value);
  };
  add("seed", options.seed);
  if (observations.density)
    add("emission", formats::kDensityNames[static_cast<size_t>(observations.density->type)]);
  if (options.covariance) add("covariance", NameOf(*options.covariance));
  if (options.fixed.any()) add("fixed", fmt::to_string(fmt::join(NamesOf(options.fixed), ",")));
  if (options.pseudocount > 0) add("pseudocount", options.pseudocount);
  if (options.restarts > 0) add("restarts", options.restarts);
  if (options.iterations > 0) add("iterations", options.iterations);
  if (options.tolerance) add("tolerance", *options.tolerance);
  return flags;
}

void SendNames(const formats::Alphabet& alphabet, const formats::ByteSink& sink) {
  if (!alphabet.is_numbers()) sink(fmt::format("{}\n", fmt::join(alphabet.Names(), "\n")));
}

void Send(const Observations& observations, const formats::ByteSink& sink) {
  constexpr size_t kSliceFrames = 16 << 10;
  SendNames(observations.symbols, sink);
  std::vector<Word> buffer;
  for (SequenceStore::Slice slice; observations.sequences.CutNext(kSliceFrames, slice);) {
    sink(AsBytes(std::span(slice.lengths)));
    sink(observations.sequences.Read(slice.start, slice.end - slice.start, buffer).bytes());
  }
  sink(observations.codebook().bytes());
}

void Send(const TagCounts& counts, const formats::ByteSink& sink) {
  SendNames(counts.words, sink);
  SendNames(counts.tags, sink);
  for (const std::vector<TagCounts::Use>& uses : counts.uses) {
    std::string bytes;
    for (const auto [tag, count] : uses) bytes += fmt::format("{} {},", tag, count);
    sink(bytes + '\n');
  }
  sink(AsBytes(std::span(counts.openings)));
  for (const std::vector<uint64_t>& row : counts.follows) sink(AsBytes(std::span(row)));
}

template <class Data>
std::string ChecksumOf(const Data& data) {
  return formats::HexChecksum([&](const formats::ByteSink& sink) { Send(data, sink); });
}

}  // namespace

formats::Provenance RecordRun(const Observations& observations, const TrainOptions& options,
                              std::span<const size_t> state_counts) {
  return {.flags = FlagsOf(observations, options, state_counts),
          .records = observations.sequences.size(),
          .inputs = {{"sequences", ChecksumOf(observations)}},
          .parent = options.init ? formats::FileChecksum(*options.init) : ""};
}

formats::Provenance RecordRun(const TagCounts& counts) {
  return {.flags = "--tagged",
          .records = counts.sentences,
          .inputs = {{"sentences", ChecksumOf(counts)}}};
}

}  // namespace latent::hmm
