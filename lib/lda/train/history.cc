#include "lib/lda/train/history.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include "formats/lda/word_ids.h"

namespace latent::lda {
namespace {

std::string AlphaOf(const TrainOptions& options) {
  if (options.learn_alpha) return "auto";
  if (options.alpha_preset == AlphaPreset::kSymmetric) return "symmetric";
  if (options.alpha_preset == AlphaPreset::kAsymmetric) return "asymmetric";
  return fmt::to_string(fmt::join(options.alpha, ","));
}

// The flags of lda-train that give these options. Most defaults go without saying.
std::string FlagsOf(const TrainOptions& options, uint32_t topics) {
  const TrainOptions usual;
  std::string flags =
      fmt::format("--topics {} --algorithm {} --seed {}", topics,
                  options.algorithm == Algorithm::kGibbs ? "gibbs" : "vb", options.seed);
  const auto add = [&](std::string_view name, auto TrainOptions::*field) {
    if (options.*field != usual.*field) flags += fmt::format(" --{} {}", name, options.*field);
  };
  add("forget", &TrainOptions::forget);
  add("passes", &TrainOptions::passes);
  add("chunksize", &TrainOptions::chunksize);
  add("iterations", &TrainOptions::iterations);
  add("gamma-threshold", &TrainOptions::gamma_threshold);
  add("decay", &TrainOptions::decay);
  add("offset", &TrainOptions::offset);
  add("sweeps", &TrainOptions::sweeps);
  add("seed-weight", &TrainOptions::seed_weight);
  add("eta", &TrainOptions::eta);
  if (options.learn_eta) flags += " --eta auto";
  if (const std::string alpha = AlphaOf(options); !alpha.empty()) flags += " --alpha " + alpha;
  if (options.start != Start::kDefault)
    flags += options.start == Start::kSpectral ? " --start spectral" : " --start random";
  if (options.schedule != Schedule::kOnline)
    flags += options.schedule == Schedule::kBatch ? " --batch" : " --async";
  if (options.device == DeviceKind::kCuda) flags += " --device cuda";
  return flags;
}

}  // namespace

formats::Provenance RecordRun(const TrainOptions& given, std::string_view text_flags,
                              const formats::TopicModel& model, uint64_t documents,
                              const formats::TopicModel* parent) {
  formats::Provenance run{
      .flags = FlagsOf(given, model.topics),
      .records = documents,
      .inputs = {{"documents", fmt::format("{:016x}", model.corpora.back().sum)}},
      .parent = parent != nullptr ? formats::FileChecksum(*parent) : ""};
  if (!text_flags.empty()) run.flags += fmt::format(" {}", text_flags);
  if (given.init != nullptr) run.flags += " --init " + run.parent;
  if (!model.words.empty())
    run.inputs["words"] = fmt::format("{:08x}", formats::WordsChecksum(model.words));
  if (!model.stop_words.empty())
    run.inputs["stop_words"] = fmt::format("{:08x}", formats::WordsChecksum(model.stop_words));
  std::string seeds;
  for (const auto& words : model.seeds.of_topics)
    seeds += fmt::format("{}\n", fmt::join(words, "\t"));
  if (!seeds.empty()) run.inputs["seed_words"] = formats::HexChecksum(seeds);
  return run;
}

}  // namespace latent::lda
