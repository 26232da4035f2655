#include "lib/cli/hmm/training_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/limits.h"
#include "lib/hmm/files/hmm_file.h"

namespace latent::cli {
namespace {

using Type = formats::Density::Type;

// Such as "3", "2-5" or "2,4,8".
std::vector<size_t> ParseStateCounts(const std::string& text) {
  constexpr size_t kMaxModels = 100;
  std::vector<size_t> counts;
  for (const std::string& item : ParseList(text)) {
    const size_t dash = item.find('-', 1);
    const auto first = ParseInRange<size_t>(item.substr(0, dash), {1, formats::kMaxStates});
    const size_t last =
        dash == std::string::npos
            ? first
            : ParseInRange<size_t>(item.substr(dash + 1), {1.0 * first, formats::kMaxStates});
    if (counts.size() + last - first >= kMaxModels)
      throw UsageError(fmt::format("at most {} models can be compared", kMaxModels));
    for (size_t count = first; count <= last; ++count) counts.push_back(count);
  }
  return counts;
}

void HoldFixed(const std::string& text, hmm::Parts& parts) {
  for (const std::string& name : ParseList(text)) {
    const size_t choice =
        ParseChoice(name, {"start", "transition", "emission", "means", "variances"});
    parts.start = parts.start || choice == 0;
    parts.transition = parts.transition || choice == 1;
    parts.emission = parts.emission || choice == 2 || choice == 3;
    parts.variance = parts.variance || choice == 2 || choice == 4;
  }
}

}  // namespace

BaumWelchFlags::BaumWelchFlags(Command& command) {
  using enum hmm::Covariance;
  command
      .Custom(
          "--states", "N",
          [this](const std::string& text) { state_counts = ParseStateCounts(text); },
          "Run Baum-Welch with so many states, or compare a range such as 2-5 by BIC")
      .ShowDefault("those of --init");
  command
      .Choice("--emission", emission,
              {{"categorical", std::nullopt},
               {"gaussian", Type::kGaussian},
               {"poisson", Type::kPoisson},
               {"bernoulli", Type::kBernoulli}},
              "What a state emits: symbols, measurements, counts, or marks of 0 and 1")
      .ShowDefault("that of --init, or categorical");
  command
      .Choice("--covariance", options.covariance,
              {{"diag", kDiagonal}, {"full", kFull}, {"spherical", kSpherical}, {"tied", kTied}},
              "A variance for each column, a matrix, one variance, or one matrix for all states")
      .ShowDefault("that of --init, or diag");
  command.Input("--init", initial_path, "Start from this model, whose zeros stay zero");
  command
      .Custom(
          "--fixed", "PART,...",
          [this](const std::string& text) { HoldFixed(text, options.fixed); },
          "Keep these as they start: start, transition, emission, means or variances")
      .arity = Flag::Arity::kRepeated;
  command.Number(
      "--pseudocount", options.pseudocount, {0, 1e15},
      "Add this to each expected count, as if each state had seen a little of everything");
  command.Number("--restarts", options.restarts, {1}, "Starts in all; the most likely is kept")
      .ShowDefault(fmt::format("{} short ones, or that of --init", hmm::kDefaultRestarts));
  command.Number("--iterations", options.iterations, {1}, "Most iterations from each start")
      .ShowDefault("until the best has converged");
  command
      .Custom(
          "--tolerance", "X",
          [this](const std::string& text) { options.tolerance = ParseInRange<double>(text, {0}); },
          "Stop once an iteration gains less log-likelihood; 0 runs them all")
      .ShowDefault("0.01, or for measurements 1e-8 a row if that is less");
  command.Seed(options.seed);
}

void BaumWelchFlags::Settle(Command& command) {
  if (initial_path.empty()) {
    if (state_counts.empty()) throw UsageError("give --states N, --init MODEL or --tagged FILE");
    if (options.fixed.transition || options.fixed.emission || options.fixed.variance)
      throw UsageError("--fixed needs --init, for all but the start");
    if (!command.Given("--emission"))
      command.Refuse({"--columns", "--input-format"},
                     "needs --emission: gaussian, poisson, bernoulli or categorical");
    options.states = state_counts.front();
    return;
  }
  const formats::HmmParameters& model =
      options.init.emplace(hmm::LoadHmm(initial_path, command.context()));
  const auto other = std::ranges::find_if(
      state_counts, [&](size_t count) { return count != model.states.size(); });
  if (other != state_counts.end())
    throw UsageError(
        fmt::format("--states is {}, but {} has {}", *other, initial_path, model.states.size()));
  const std::optional<Type> type =
      model.density ? std::optional(model.density->type) : std::nullopt;
  if (type != emission) command.Refuse({"--emission"}, "is not that of " + initial_path);
  emission = type;
}

}  // namespace latent::cli
