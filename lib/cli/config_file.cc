#include "lib/cli/config_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/Config.hpp>
#include <algorithm>
#include <sstream>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::cli {
namespace {

using formats::Quote;

std::string_view WithoutDashes(std::string_view flag) {
  return flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
}

// The name of the flag that an argument gives, or nothing.
std::string_view NameIn(std::string_view argument) {
  return argument.starts_with('-') ? WithoutDashes(argument.substr(0, argument.find('='))) : "";
}

bool IsCalled(const Flag& flag, std::string_view name) {
  return !flag.is_positional() && std::ranges::count(flag.Spellings(), name, WithoutDashes) > 0;
}

// CLI11 would misread these lines without a word: it takes any # for a comment, and lets a quote
// or a list run on. It also knows no section that has a comment after it.
std::string WithoutComments(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = formats::Trimmed(formats::TakeLine(text));
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    const std::string_view kept = line.substr(0, line.find('#'));
    const std::string_view setting = formats::Trimmed(kept);
    const std::string_view value = formats::Trimmed(kept.substr(kept.find('=') + 1));
    const bool is_open = std::ranges::count(kept, '"') % 2 == 1 ||
                         (value.starts_with('\'') && !value.ends_with('\''));
    if (kept.size() < line.size() && (is_open || !formats::IsWhitespace(kept.back())))
      throw UsageError(Quote(line) + " has a # in its value, so give it on the command line");
    if (is_open || setting.size() < 3 || value.empty() ||
        (value.starts_with('[') && !value.ends_with(']')))
      throw UsageError(Quote(line) + " is not a whole line such as 'seed = 1'");
    lines.append(setting) += '\n';
  }
  return lines;
}

bool IsForTool(const CLI::ConfigItem& item, const std::string& tool) {
  if (item.parents.empty()) return true;
  const std::string section = fmt::to_string(fmt::join(item.parents, "."));
  if (std::string_view(LATENT_TOOLS).find(' ' + section + ' ') == std::string_view::npos)
    throw UsageError(fmt::format("the section {} is not the name of a tool", Quote(section)));
  return section == tool && item.name != "++" && item.name != "--";
}

const Flag& FlagOf(const CLI::ConfigItem& item, const Usage& usage) {
  std::string name(WithoutDashes(item.name));
  std::ranges::replace(name, '_', '-');
  const auto flag =
      std::ranges::find_if(usage.flags, [&](const Flag& each) { return IsCalled(each, name); });
  if (name == "config") throw UsageError("one file of flags cannot name another");
  if (flag != usage.flags.end()) return *flag;
  throw UsageError(fmt::format("unknown flag {}; {}", Quote(item.name),
                               item.name.find_first_of(" \t:") != std::string::npos
                                   ? "put = between a name and its value"
                                   : "one for another tool goes in that tool's [section]"));
}

std::vector<std::string> ArgumentsFor(const Flag& flag, const std::vector<std::string>& values) {
  const std::string joined = fmt::to_string(fmt::join(values, ","));
  if (flag.arity == Flag::Arity::kSwitch) {
    if (formats::LowerCase(joined) == "true") return {flag.name()};
    if (formats::LowerCase(joined) == "false") return {};
    throw UsageError(fmt::format("{} is true or false, not {}", flag.name(), Quote(joined)));
  }
  // CLI11 gives this value to a name that has none.
  if (joined == "true") throw UsageError(flag.name() + " needs a value");
  if (flag.arity == Flag::Arity::kOne) return {flag.name() + '=' + joined};
  std::vector<std::string> arguments;
  arguments.reserve(values.size());
  for (const std::string& value : values) arguments.push_back(flag.name() + '=' + value);
  return arguments;
}

}  // namespace

std::string PeekValue(const std::vector<std::string>& arguments, std::string_view name) {
  std::string value;
  const auto end = std::ranges::find(arguments, "--");
  for (auto word = arguments.begin(); word != end; ++word) {
    if (NameIn(*word) != name) continue;
    if (const size_t equals = word->find('='); equals != std::string::npos) {
      value = word->substr(equals + 1);
    } else if (word + 1 != end && NameIn(word[1]).empty()) {
      value = word[1];
    }
  }
  return value;
}

std::vector<std::string> ApplyConfig(const std::string& text, std::string_view file,
                                     const Usage& usage,
                                     const std::vector<std::string>& arguments) try {
  std::istringstream stream(WithoutComments(text));
  std::vector<CLI::ConfigItem> items = CLI::ConfigTOML().from_config(stream);
  std::erase_if(items, [&](const auto& item) { return !IsForTool(item, usage.manual.tool()); });

  std::vector<std::string> all;
  for (const CLI::ConfigItem& item : items) {
    const Flag& flag = FlagOf(item, usage);
    const std::vector<std::string> added = ArgumentsFor(flag, item.inputs);
    const auto gives_it = [&](const std::string& word) { return IsCalled(flag, NameIn(word)); };
    const auto is_more_particular = [&](const CLI::ConfigItem& other) {
      return other.parents.size() > item.parents.size() && &FlagOf(other, usage) == &flag;
    };
    if (std::none_of(arguments.begin(), std::ranges::find(arguments, "--"), gives_it) &&
        std::ranges::none_of(items, is_more_particular))
      all.insert(all.end(), added.begin(), added.end());
  }
  all.insert(all.end(), arguments.begin(), arguments.end());
  return all;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("{}: {}", file, error.what()));
}

}  // namespace latent::cli
