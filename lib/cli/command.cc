#include "lib/cli/command.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "formats/limits.h"
#include "formats/text.h"
#include "lib/cli/config_file.h"
#include "lib/cli/parser.h"
#include "lib/cli/process.h"
#include "lib/data/open.h"
#include "lib/io/input.h"
#include "lib/parallel/resources.h"

namespace latent::cli {
namespace {

// Makes a flag see each of its values, and refuse a second that differs.
Flag& Once(Flag& flag) {
  flag.arity = Flag::Arity::kRepeated;
  flag.assign = [assign = flag.assign,
                 first = std::optional<std::string>()](const std::string& text) mutable {
    if (first.value_or(text) != text) {
      throw UsageError(fmt::format("takes one value, not both {} and {}", formats::Quote(*first),
                                   formats::Quote(text)));
    }
    assign(first.emplace(text));
  };
  return flag;
}

bool IsTerminal(const std::string& output) {
  return output == io::kStandardStream && isatty(STDOUT_FILENO) != 0;
}

}  // namespace

Command::Command(Manual manual) : usage_{std::move(manual)}, console_(usage_.manual.tool()) {
  context_.threads = parallel::UsableCpus();
  context_.owns_process = true;
  ReserveStandardStreams();
}

Flag& Command::Custom(std::string names, std::string value_name,
                      std::function<void(const std::string&)> assign, std::string help) {
  return usage_.flags.emplace_back(Flag{.names = std::move(names),
                                        .value_name = std::move(value_name),
                                        .help = std::move(help),
                                        .assign = std::move(assign)});
}

Flag& Command::Switch(const std::string& names, bool& value, const std::string& help) {
  return Shorthand(names, value, true, help);
}

Flag& Command::Text(std::string names, std::string value_name, std::string& value,
                    std::string help) {
  const auto assign = [&value](const std::string& text) {
    if (text.empty()) throw UsageError("the value is empty");
    value = text;
  };
  return Once(Custom(std::move(names), std::move(value_name), assign, std::move(help)))
      .ShowDefault(value);
}

Flag& Command::Path(std::string names, std::string value_name, std::string& path,
                    std::string help) {
  const auto assign = [&path](const std::string& text) { path = CheckedPath(text); };
  return Once(Custom(std::move(names), std::move(value_name), assign, std::move(help)));
}

Flag& Command::List(std::string names, const std::string& value_name,
                    std::vector<std::string>& values, std::string help) {
  const auto assign = [&values](const std::string& text) {
    for (std::string& value : ParseList(text)) values.push_back(std::move(value));
  };
  Flag& flag = Custom(std::move(names), value_name + ",...", assign, std::move(help));
  flag.arity = Flag::Arity::kRepeated;
  return flag;
}

Flag& Command::Input(std::string names, std::string& path, std::string help) {
  auto assign = [this, &path, seen = false](const std::string& text) mutable {
    if (std::exchange(seen, true))
      throw UsageError("takes one file; join several with cat, through a pipe");
    files_.AddInput(path = CheckedPath(text));
  };
  Flag& flag = Custom(std::move(names), "FILE", assign, std::move(help));
  flag.arity = Flag::Arity::kRepeated;  // So that a second file is seen, and refused.
  return flag;
}

Flag& Command::Inputs(std::string name, std::vector<std::string>& paths, std::string help) {
  input_list_ = &paths;
  const auto assign = [&paths](const std::string& text) { paths.push_back(CheckedPath(text)); };
  Flag& flag = Custom(std::move(name), "FILE", assign, std::move(help));
  flag.arity = Flag::Arity::kMany;
  return flag.ShowDefault("standard input");
}

void Command::MakeInputsOptional(std::string without) {
  are_inputs_optional_ = true;
  Declared("INPUT").ShowDefault(std::move(without));
}

void Command::DescribeSubcommand(Manual manual, const std::function<void(Command&)>& run) {
  Command subcommand(std::move(manual));
  subcommand.only_describes_ = true;
  run(subcommand);
  usage_.subcommands.push_back(std::move(subcommand.usage_));
}

std::vector<std::string> Command::WithConfig(std::vector<std::string> arguments) {
  report_.set_path(PeekValue(arguments, "stats"));
  const std::string path = PeekValue(arguments, "config");
  if (path.empty()) return arguments;
  const std::string text = data::OpenText(path, context_).ReadAll(formats::kMaxTextFileBytes);
  arguments = ApplyConfig(text, io::DisplayName(path), usage_, arguments);
  report_.set_path(PeekValue(arguments, "stats"));
  return arguments;
}

void Command::ParseAndWork(std::vector<std::string> arguments, const std::function<void()>& work) {
  arguments = WithConfig(std::move(arguments));
  ApplyEnvironment();
  if (const auto answer = ParseArguments(usage_, arguments)) {
    report_.Withdraw();
    io::Output out(io::kStandardStream, context_);
    out.Write(*answer);
    return out.Commit();
  }
  if (input_list_ != nullptr) {
    const auto reads_nothing = [](const Flag& flag) {
      return flag.given && std::ranges::count(flag.excludes, "INPUT") > 0;
    };
    if (input_list_->empty() && !are_inputs_optional_ &&
        std::ranges::none_of(usage_.flags, reads_nothing))
      input_list_->emplace_back(io::kStandardStream);
    for (const std::string& path : *input_list_) files_.AddInput(path);
  }
  report_.Begin(stats_path_, files_);
  work();
}

int Command::Run(int argc, const char* const* argv, const std::function<void()>& work) {
  DeclareFlagsOfEveryTool();
  if (only_describes_) return 0;
  InstallSignalHandlers(usage_.manual.tool());
  Outcome outcome = OutcomeOf([&] { ParseAndWork({argv + 1, argv + argc}, work); });
  const Outcome of_report = OutcomeOf([&] { report_.Finish(outcome, context_.totals, console_); });
  if (outcome.status == 0) outcome = of_report;
  if (!outcome.message.empty()) console_.Error(outcome.message);
  return outcome.status;
}

void Command::ClaimOutput(const std::string& path) {
  if (report_.IsAt(path)) report_.RefuseClash();
  files_.AddOutput(path);
}

bool Command::Given(std::string_view name) const {
  return std::ranges::any_of(usage_.flags,
                             [&](const Flag& flag) { return flag.given && flag.name() == name; });
}

void Command::Refuse(const std::vector<std::string>& names, std::string_view reason) const {
  for (const std::string& name : names) {
    if (Given(name)) throw UsageError(fmt::format("{} {}", name, reason));
  }
}

Flag& Command::Declared(std::string_view name) {
  return usage_.flags.at(std::ranges::find(usage_.flags, name, &Flag::name) - usage_.flags.begin());
}

void Command::AllowOnlyOne(const std::vector<std::string>& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    for (size_t j = i + 1; j < names.size(); ++j) Declared(names[i]).Excludes(names[j]);
  }
}

void Command::RequireFitting(const std::string& path, data::FileFormat format) const {
  data::RequireTruthfulName(path, format);
  const bool is_binary =
      format == data::FileFormat::kBinary || format == data::FileFormat::kParquet;
  if (is_binary && IsTerminal(path))
    throw UsageError("binary output is not written to a terminal; name a file with -o");
}

io::Output Command::OpenOutput(const std::string& path, data::FileFormat format) {
  RequireFitting(path, format);
  ClaimOutput(path);
  if (IsTerminal(path)) console_.HideProgress();
  return {path, context_};
}

}  // namespace latent::cli
