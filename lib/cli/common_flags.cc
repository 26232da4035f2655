// The flags that mean the same in every tool that has them.
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "formats/text.h"
#include "lib/cli/command.h"
#include "lib/io/input.h"
#include "lib/parallel/resources.h"

namespace latent::cli {

Flag& Command::Output(std::string& path, std::string help) {
  path = io::kStandardStream;
  return Path("-o,--output", "FILE", path, std::move(help)).ShowDefault("standard output");
}

Flag& Command::Threads(const std::string& other_names) {
  const std::string names =
      other_names.empty() ? "-j,--threads" : "-j," + other_names + ",--threads";
  return Number(names, context_.threads, {1, parallel::kMaxThreads}, "Threads")
      .ShowDefault("all usable CPUs");
}

Flag& Command::Seed(uint64_t& seed) { return Number("--seed", seed, {}, "Random seed"); }

Flag& Command::LabelCount(const std::string& name, int64_t& k) {
  const auto assign = [&k](const std::string& text) {
    k = ParseInRange<int64_t>(text, {});
    if (k < 1 && k != -1) throw UsageError("expected at least 1, or -1 for all labels");
  };
  return Custom(name, "N", assign, "Labels for each document; -1 for all").ShowDefault("1");
}

Flag& Command::Share(const std::string& name, double& share, const std::string& help) {
  const auto assign = [&share](std::string_view text) {
    share = text.ends_with('%')
                ? ParseInRange<double>(text.substr(0, text.size() - 1), {0, 100}) / 100
                : ParseInRange<double>(text, {0, 1});
  };
  return Custom(name, "SHARE", assign, help);
}

Flag& Command::OnError(data::ErrorPolicy& policy, const std::string& faulty) {
  Flag& flag = Choice("--on-error", policy.on_error,
                      {{"fail", data::OnError::kFail}, {"skip", data::OnError::kSkip}},
                      "What to do with " + faulty);
  Share("--max-skipped", policy.max_skipped,
        "Fail if more than this share is skipped, such as 0.01 or 1%")
      .ShowDefault(fmt::format("{:g}%", 100 * policy.max_skipped))
      .Needs("--on-error");
  return flag;
}

Flag& Command::Shard(data::Shard& shard) {
  const auto assign = [&shard](std::string_view text) {
    const size_t slash = text.find('/');
    const auto index = formats::ParseNumber<uint32_t>(text.substr(0, slash));
    const auto count = formats::ParseNumber<uint32_t>(text.substr(slash + 1));
    if (slash == std::string_view::npos || !index || count.value_or(0) == 0) {
      throw UsageError("expected I/N, such as 0/8, not " + formats::Quote(text));
    }
    if (*index >= *count) {
      throw UsageError(
          fmt::format("I counts from 0, so the last of {0} is {1}/{0}", *count, *count - 1));
    }
    shard = {*index, *count};
  };
  return Custom("--shard", "I/N", assign,
                "Do part I of N, from 0. Joined in order, the outputs are the whole");
}

Flag& Command::OutputPrefix(std::string& prefix, std::string help) {
  const auto assign = [&prefix](const std::string& text) {
    if (text == io::kStandardStream || CheckedPath(text).ends_with('/')) {
      throw UsageError("expected the start of a file name, not " + text);
    }
    prefix = text;
  };
  return Custom("-o,--output", "PREFIX", assign, std::move(help)).Required();
}

Flag& Command::VerbosityLevel() {
  verbose_takes_level_ = true;
  const auto assign = [this](const std::string& text) {
    console_.set_verbosity(ParseInRange<int>(text, {0}) == 0 ? Verbosity::kQuiet
                                                             : Verbosity::kVerbose);
  };
  return Custom("--verbose", "N", assign, "0 is -q, and any other level is -v");
}

void Command::DeclareFlagsOfEveryTool() {
  Path("--stats", "FILE", stats_path_,
       "Write the run's totals and outcome as JSON, even if it fails");
  Input("--config", config_path_, "Take more flags from lines such as 'seed = 1'");
  const auto sets = [this](Verbosity verbosity) {
    return [this, verbosity](const std::string&) { console_.set_verbosity(verbosity); };
  };
  Custom(verbose_takes_level_ ? "-v" : "-v,--verbose", "", sets(Verbosity::kVerbose),
         "Report progress and totals, even off a terminal")
      .arity = Flag::Arity::kSwitch;
  Custom("-q,--quiet", "", sets(Verbosity::kQuiet), "Report nothing but errors").arity =
      Flag::Arity::kSwitch;
}

}  // namespace latent::cli
