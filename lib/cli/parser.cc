#include "lib/cli/parser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "formats/provenance.h"
#include "formats/remedy.h"
#include "formats/text.h"
#include "lib/simd/target.h"

namespace latent::cli {
namespace {

constexpr size_t kHelpColumn = 30;
constexpr std::string_view kManPageFlag = "--help=man";
constexpr std::string_view kCompletionFlag = "--help=bash";

// Put before every value, so that CLI11 sees no flag in "-x" and no list in "[a,b]".
constexpr char kValueMark = '=';

void Declare(CLI::App& app, const Flag& flag) {
  // CLI11's messages call a flag by its first long name, and ours by its last.
  std::vector<std::string> spellings = flag.Spellings();
  std::ranges::reverse(spellings);
  const std::string names = fmt::format("{}", fmt::join(spellings, ","));
  if (flag.arity == Flag::Arity::kSwitch) {
    const auto set = [&flag] { flag.assign(""); };
    app.add_flag_callback(names, set)->disable_flag_override();
    return;
  }
  const auto assign = [&flag](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) flag.assign(value.substr(1));
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("{}: {}", flag.name(), formats::WithRemedy(error)));
    }
    return true;
  };
  CLI::Option* option = app.add_option(names, CLI::callback_t(assign));
  option->required(flag.required);
  if (flag.arity == Flag::Arity::kMany) {
    option->expected(1, -1)->allow_extra_args();
  } else if (flag.arity == Flag::Arity::kRepeated) {
    option->take_all();
  } else {
    option->take_last();
  }
}

// CLI11 cannot declare -input, and would read -output as "-o utput". This gives long flags their
// second dash, marks the values, and refuses the flags that do not exist.
class Respeller {
 public:
  explicit Respeller(const CLI::App& app) {
    for (const CLI::Option* option : app.get_options()) {
      const bool takes_value = option->get_expected_max() > 0;
      for (const std::string& name : option->get_snames()) takes_value_["-" + name] = takes_value;
      for (const std::string& name : option->get_lnames()) takes_value_["--" + name] = takes_value;
    }
  }

  std::vector<std::string> Respell(const std::vector<std::string>& arguments) const {
    std::vector<std::string> words;
    bool flags_ended = false;
    for (auto next = arguments.begin(); next != arguments.end();) {
      const std::string& word = *next++;
      if (flags_ended || word.size() < 2 || word[0] != '-' || formats::ParseNumber<double>(word)) {
        words.push_back(kValueMark + word);
      } else if (word == "--") {
        flags_ended = true;
      } else if (HasAttachedNumber(word)) {
        words.insert(words.end(), {word.substr(0, 2), kValueMark + word.substr(2)});
      } else if (const size_t equals = word.find('='); equals != std::string::npos) {
        const std::string name = Resolve(word.substr(0, equals));
        if (!takes_value_.at(name)) throw UsageError(name + " takes no value");
        words.insert(words.end(), {name, kValueMark + word.substr(equals + 1)});
      } else if (takes_value_.at(words.emplace_back(Resolve(word)))) {
        if (next == arguments.end() || takes_value_.contains(*next)) {
          throw UsageError(words.back() + " needs a value");
        }
        words.push_back(kValueMark + *next++);
      }
    }
    return words;
  }

 private:
  // As in -j4 and -k-1.
  bool HasAttachedNumber(const std::string& word) const {
    const auto flag = takes_value_.find(word.substr(0, 2));
    return flag != takes_value_.end() && flag->second &&
           formats::ParseNumber<double>(word.substr(2));
  }

  std::string Resolve(const std::string& name) const {
    if (takes_value_.contains(name)) return name;
    if (takes_value_.contains("-" + name)) return "-" + name;

    std::vector<std::string> known;
    known.reserve(takes_value_.size());
    for (const auto& entry : takes_value_) known.push_back(entry.first);
    const std::string long_name = name[1] == '-' ? name : "-" + name;
    const auto nearest = formats::NearestSpelling(long_name, known, (long_name.size() - 1) / 3);
    throw UsageError(fmt::format("unknown flag {}{}", formats::Quote(name),
                                 nearest ? "; did you mean " + *nearest + "?" : " (see --help)"));
  }

  std::map<std::string, bool> takes_value_;
};

std::string Help(const Usage& usage) {
  std::string help =
      fmt::format("{}\n\nUsage: {} [OPTIONS]", usage.manual.summary, usage.manual.name);
  for (const Flag& flag : usage.Positionals()) {
    const std::string name = flag.names + (flag.arity == Flag::Arity::kMany ? "..." : "");
    help += flag.required ? " " + name : " [" + name + "]";
  }
  help += '\n';
  const auto add_row = [&](const std::string& name, const std::string& text) {
    const std::string gap =
        name.size() + 2 < kHelpColumn ? "" : '\n' + std::string(kHelpColumn, ' ');
    help += fmt::format("  {:{}}{}{}\n", name, kHelpColumn - 2, gap, text);
  };
  if (!usage.Positionals().empty()) help += "\nPositionals:\n";
  for (const Flag& flag : usage.Positionals()) add_row(flag.names, flag.Description());
  help += "\nOptions:\n";
  for (const Flag& flag : usage.Options()) {
    add_row(flag.value_name.empty() ? flag.names : flag.names + ' ' + flag.value_name,
            flag.Description());
  }
  if (!usage.subcommands.empty()) help += "\nCommands:\n";
  for (const Usage& subcommand : usage.subcommands)
    add_row(subcommand.manual.subcommand(), subcommand.manual.summary);
  help += "\nExample:\n";
  for (std::string_view example = usage.manual.example; !example.empty();) {
    help += fmt::format("  {}\n", formats::TakeLine(example));
  }
  return help;
}

}  // namespace

bool AsksForDocument(const std::vector<std::string>& arguments) {
  return arguments.size() == 1 && (arguments[0] == kManPageFlag || arguments[0] == kCompletionFlag);
}

std::optional<std::string> ParseArguments(Usage& usage, const std::vector<std::string>& arguments) {
  if (AsksForDocument(arguments)) {
    return arguments[0] == kManPageFlag ? ManPage(usage, formats::Version())
                                        : BashCompletion(usage);
  }
  const std::string version = fmt::format("{} (Latent) {}, {}", usage.manual.tool(),
                                          formats::Version(), simd::ActiveTarget());
  CLI::App app;
  app.allow_extras();
  app.set_help_flag(HelpFlag().names);
  app.set_version_flag(VersionFlag().names, version);
  for (const Flag& flag : usage.flags) Declare(app, flag);
  for (const Flag& flag : usage.flags) {
    if (!flag.needs.empty()) app.get_option(flag.name())->needs(flag.needs);
    for (const std::string& other : flag.excludes) app.get_option(flag.name())->excludes(other);
  }

  std::vector<std::string> words = Respeller(app).Respell(arguments);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return Help(usage);
  } catch (const CLI::CallForVersion&) {
    return version + "\n";
  } catch (const CLI::RequiresError& error) {
    throw UsageError(CLI::detail::find_and_replace(error.what(), " requires ", " needs "));
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{} (see --help)", error.what()));
  }
  for (Flag& flag : usage.flags) flag.given = app.count(flag.name()) > 0;
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    throw UsageError(fmt::format("unexpected argument {} (see --help)",
                                 formats::Quote(extras.front().substr(1))));
  }
  return std::nullopt;
}

}  // namespace latent::cli
