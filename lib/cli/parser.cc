#include "lib/cli/parser.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <map>

#include "formats/text.h"

namespace latent::cli {
namespace {

constexpr size_t kHelpColumn = 30;

// Put before every value, so that CLI11 sees no flag in "-x" and no list in "[a,b]".
constexpr char kValueMark = '=';

// Shows a flag as "--name VALUE", and leaves its default to the description.
class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(kHelpColumn); }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool shows_value = option->nonpositional() && option->get_expected_max() > 0;
    return shows_value ? " " + option->get_type_name() : "";
  }
};

std::string HelpFor(const Flag& flag) {
  if (flag.required) return flag.names.starts_with('-') ? flag.help + " (required)" : flag.help;
  if (flag.shown_default.empty()) return flag.help;
  return fmt::format("{} (default: {})", flag.help, flag.shown_default);
}

void Declare(CLI::App& app, const Flag& flag) {
  if (flag.arity == Flag::Arity::kSwitch) {
    const auto set = [&flag] { flag.assign(""); };
    app.add_flag_callback(flag.names, set, flag.help)->disable_flag_override();
    return;
  }
  const auto assign = [&flag](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) flag.assign(value.substr(1));
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("{}: {}", flag.name(), error.what()));
    }
    return true;
  };
  CLI::Option* option = app.add_option(flag.names, CLI::callback_t(assign), HelpFor(flag));
  option->type_name(flag.value_name)->required(flag.required);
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

std::string Footer(std::string_view example) {
  std::string footer = "Example:";
  while (!example.empty()) footer += fmt::format("\n  {}", formats::TakeLine(example));
  return footer;
}

}  // namespace

std::optional<std::string> ParseArguments(const Manual& manual, const std::string& version,
                                          std::deque<Flag>& flags,
                                          const std::vector<std::string>& arguments) {
  CLI::App app(manual.summary + "\n", manual.name);
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(Footer(manual.example));
  app.allow_extras();
  app.set_help_flag();  // Declared again below, to come last.
  for (const Flag& flag : flags) Declare(app, flag);
  for (const Flag& flag : flags) {
    if (!flag.needs.empty()) app.get_option(flag.name())->needs(flag.needs);
    if (!flag.excludes.empty()) app.get_option(flag.name())->excludes(flag.excludes);
  }
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", version, "Show the version and the SIMD target");

  std::vector<std::string> words = Respeller(app).Respell(arguments);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::CallForVersion&) {
    return version + "\n";
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{} (see --help)", error.what()));
  }
  for (Flag& flag : flags) flag.given = app.count(flag.name()) > 0;
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    throw UsageError(fmt::format("unexpected argument {} (see --help)",
                                 formats::Quote(extras.front().substr(1))));
  }
  return std::nullopt;
}

}  // namespace latent::cli
