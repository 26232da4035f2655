// Writes a Usage as a completion function for bash: tables of what may follow what, and one loop.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "lib/cli/usage.h"

namespace latent::cli {
namespace {

constexpr std::string_view kOpening = R"(
  # What each flag and positional takes: files, folders or nothing, and then its own words.
  local -A flags
  local -a positionals
  local rest=nothing subcommand=
  ((COMP_CWORD > 1)) && subcommand=${COMP_WORDS[1]}
)";

constexpr std::string_view kClosing = R"(
  local word next='' position=0
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
      =) continue ;;
      :) next=nothing; continue ;;
      '<' | '>' | '>>') next=files; continue ;;
    esac
    if [[ $next ]]; then
      next=
    elif [[ $word == -[!0-9]* ]]; then
      next=${flags[$word]-${flags[-$word]-}}
    else
      position=$((position + 1))
    fi
  done

  word=${COMP_WORDS[COMP_CWORD]#=}
  if [[ ! $next ]]; then
    next=${positionals[position]-$rest}
    [[ $word == -* || (! $word && $next == nothing) ]] && next="nothing ${!flags[*]}"
    [[ $word == -[!-]* ]] && next=${next// --/ -}
  fi
  local kind words
  read -r kind words <<<"$next"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
  return 0
)";

std::string Takes(const Flag& flag) {
  if (flag.arity == Flag::Arity::kSwitch) return "''";
  const std::string_view value = flag.value_name;
  std::vector<std::string> words = {value == "FILE" || value == "PREFIX" ? "files"
                                    : value == "DIR"                     ? "folders"
                                                                         : "nothing"};
  words.insert(words.end(), flag.suggestions.begin(), flag.suggestions.end());
  return fmt::format("'{}'", fmt::join(words, " "));
}

// One branch of the case statement. The name of a subcommand is its first positional.
std::string Tables(const Usage& usage, std::string_view pattern, bool is_subcommand) {
  std::string tables = fmt::format("    {})\n      flags=(\n", pattern);
  for (const Flag& flag : usage.Options()) {
    for (const std::string& name : flag.Spellings()) {
      tables += fmt::format("        [{}]={}\n", name, Takes(flag));
    }
  }
  tables += "      )\n";
  std::vector<std::string> positionals(is_subcommand ? 1 : 0, "nothing");
  for (const Flag& flag : usage.Positionals()) {
    positionals.push_back(Takes(flag));
    if (flag.arity == Flag::Arity::kMany) tables += fmt::format("      rest={}\n", Takes(flag));
  }
  return fmt::format("{}      positionals=({}) ;;\n", tables, fmt::join(positionals, " "));
}

}  // namespace

std::string BashCompletion(const Usage& usage) {
  const std::string tool = usage.manual.tool();
  std::string function = "_" + tool;
  std::ranges::replace(function, '-', '_');

  std::string branches;
  for (const Usage& subcommand : usage.subcommands) {
    branches += Tables(subcommand, subcommand.manual.subcommand(), /*is_subcommand=*/true);
  }
  branches += Tables(usage, "*", /*is_subcommand=*/false);
  return fmt::format(
      "# Made by {0} --help=bash.\n"
      "{1}() {{{2}  case $subcommand in\n{3}  esac\n{4}}}\n"
      "complete -F {1} {0}\n",
      tool, function, kOpening, branches, kClosing);
}

}  // namespace latent::cli
