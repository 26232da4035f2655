// What every tool's main is made of: declare the flags, then Run the work.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "lib/cli/console.h"
#include "lib/cli/file_claims.h"
#include "lib/cli/flag.h"
#include "lib/cli/run_report.h"
#include "lib/cli/usage.h"
#include "lib/data/context.h"
#include "lib/data/error_counter.h"
#include "lib/data/file_format.h"
#include "lib/data/shard.h"
#include "lib/io/output.h"

namespace latent::cli {

// Flags write to variables that outlive Run. A variable's value when it is declared is the default.
class Command {
 public:
  explicit Command(Manual manual);

  Flag& Switch(const std::string& names, bool& value, const std::string& help);
  // Giving a text or a path twice is bad usage, since one of them would be dropped.
  Flag& Text(std::string names, std::string value_name, std::string& value, std::string help);

  // The name of a file or folder that the tool writes.
  Flag& Path(std::string names, std::string value_name, std::string& path, std::string help);
  // Values with commas between them, quoted as in CSV. The flag may be repeated.
  Flag& List(std::string names, const std::string& value_name, std::vector<std::string>& values,
             std::string help);

  template <class T>
  Flag& Number(const std::string& names, T& value, Range range, const std::string& help) {
    const auto assign = [&value, range](const std::string& text) {
      value = ParseInRange<T>(text, range);
    };
    return Custom(names, std::is_integral_v<T> ? "N" : "X", assign, help)
        .ShowDefault(fmt::format("{}", value));
  }

  template <class T>
  Flag& Choice(const std::string& names, T& value,
               const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
    std::vector<std::string> words;
    std::string value_name;
    std::string current;
    for (const auto& [word, meaning] : choices) {
      words.push_back(word);
      value_name += (value_name.empty() ? "" : "|") + word;
      if (meaning == value && current.empty()) current = word;
    }
    const auto assign = [&value, choices, words](const std::string& text) {
      value = choices[ParseChoice(text, words)].second;
    };
    return Custom(names, value_name, assign, help).ShowDefault(current).Suggest(words);
  }

  // A switch that is short for one value of a choice.
  template <class T>
  Flag& Shorthand(const std::string& names, T& value, T meaning, const std::string& help) {
    Flag& flag = Custom(
        names, "", [&value, meaning](const std::string&) { value = meaning; }, help);
    flag.arity = Flag::Arity::kSwitch;
    return flag;
  }

  // The value names FILE, PREFIX and DIR make the shell complete a path.
  Flag& Custom(std::string names, std::string value_name,
               std::function<void(const std::string&)> assign, std::string help);

  // Files that the tool reads. Only one can be standard input, and none can also be an output.
  Flag& Input(std::string names, std::string& path, std::string help);
  // Positional, and standard input if none is given.
  Flag& Inputs(std::string name, std::vector<std::string>& paths, std::string help);

  // Without any, there are then none. The help shows this as the default.
  void MakeInputsOptional(std::string without);

  // The flags that mean the same in every tool. -v, -q, --stats and --config are always there.
  Flag& Output(std::string& path, std::string help);   // -o; standard output unless required.
  Flag& Threads(const std::string& other_names = "");  // -j, for the context.
  Flag& Seed(uint64_t& seed);
  Flag& LabelCount(const std::string& name, int64_t& k);  // -1, which is SIZE_MAX, means all.
  Flag& Share(const std::string& name, double& share, const std::string& help);  // 0.01 or 1%
  // --on-error and --max-skipped.
  Flag& OnError(data::ErrorPolicy& policy,
                const std::string& faulty = "a record or file that cannot be read");
  Flag& Shard(data::Shard& shard);
  Flag& OutputPrefix(std::string& prefix, std::string help);  // -o, for a tool that adds endings.
  Flag& VerbosityLevel();  // Makes --verbose take a level, as fastText's does.

  // A flag that has been declared, by its last name.
  Flag& Declared(std::string_view name);
  // Makes flags that have been declared exclude each other.
  void AllowOnlyOne(const std::vector<std::string>& names);

  // Lists a subcommand in the help. `run` declares its flags and calls Run, which does nothing.
  void DescribeSubcommand(Manual manual, const std::function<void(Command&)>& run);

  // Parses the command line and calls `work`. Turns any exception into one line on standard error,
  // and returns the exit status: 0, 1 for bad data or I/O, 2 for bad usage, or 3 for a failed gate.
  int Run(int argc, const char* const* argv, const std::function<void()>& work);

  // For use inside `work`.
  bool Given(std::string_view name) const;  // By a flag's last name.
  // The UsageError "NAME REASON" if one of these flags was given. It is for what Needs and Excludes
  // cannot say: a rule that depends on a value, or that comes with advice.
  void Refuse(const std::vector<std::string>& names, std::string_view reason) const;
  // The context reports to the console. Flags may write to it.
  data::Context& context() { return context_; }
  Console& console() { return console_; }
  RunReport& report() { return report_; }
  // For a file that a Custom flag names.
  void ClaimInput(const std::string& path) { files_.AddInput(path); }
  // A UsageError if `path` is an input or has been claimed before.
  void ClaimOutput(const std::string& path);
  // Lets an output take the place of this input.
  void ReleaseInput(const std::string& path) { files_.RemoveInput(path); }
  // Refuses an output whose name promises another format, or binary data for a terminal.
  void RequireFitting(const std::string& path, data::FileFormat format) const;
  // Does both, and opens it.
  io::Output OpenOutput(const std::string& path, data::FileFormat format);

 private:
  void DeclareFlagsOfEveryTool();
  std::vector<std::string> WithConfig(std::vector<std::string> arguments);
  void ParseAndWork(std::vector<std::string> arguments, const std::function<void()>& work);

  Usage usage_;
  bool only_describes_ = false;
  std::vector<std::string>* input_list_ = nullptr;
  bool are_inputs_optional_ = false;
  bool verbose_takes_level_ = false;
  Console console_;
  data::Context context_{1, &console_};
  FileClaims files_{context_};
  RunReport report_{usage_.manual.name};
  std::string stats_path_;
  std::string config_path_;
};

}  // namespace latent::cli
