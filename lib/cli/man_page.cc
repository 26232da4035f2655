// Writes a Usage as a man page.
#include <fmt/format.h>

#include <cctype>
#include <string_view>

#include "formats/text.h"
#include "lib/cli/usage.h"

namespace latent::cli {
namespace {

constexpr std::string_view kEnding = R"(.SH "EXIT STATUS"
.TP
.B 0
Success
.TP
.B 1
Bad data, or a failure to read or write
.TP
.B 2
Bad usage
.TP
.B 141
The output pipe was closed
.SH "SEE ALSO"
.BR latent (7)
)";

// Keeps roff from obeying the text or prettifying it, so that it can be pasted into a shell.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\\'`^~";
  constexpr std::string_view kGlyphs = "rsaqgahati";
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    if (const size_t special = kSpecial.find(c); special != kSpecial.npos) {
      roff.append("\\(").append(kGlyphs.substr(2 * special, 2));
    } else {
      roff.append(c == '-' ? "\\" : "") += c;
    }
  }
  return roff;
}

std::string Bold(std::string_view text) { return fmt::format("\\fB{}\\fR", Escaped(text)); }
std::string Italic(std::string_view text) { return fmt::format("\\fI{}\\fR", Escaped(text)); }

std::string Synopsis(const Usage& usage) {
  std::string line = fmt::format("{} [{}]", Bold(usage.manual.name), Italic("OPTIONS"));
  for (const Flag& flag : usage.Options()) {
    if (flag.required) line += fmt::format(" {} {}", Bold(flag.name()), Italic(flag.value_name));
  }
  for (const Flag& flag : usage.Positionals()) {
    const std::string name = Italic(flag.names) + (flag.arity == Flag::Arity::kMany ? "..." : "");
    line += flag.required ? " " + name : fmt::format(" [{}]", name);
  }
  return line + "\n";
}

std::string Tag(const Flag& flag) {
  if (flag.is_positional()) return Italic(flag.names);
  std::string tag;
  for (const std::string& name : flag.Spellings()) tag += (tag.empty() ? "" : ", ") + Bold(name);
  return flag.value_name.empty() ? tag : fmt::format("{} {}", tag, Italic(flag.value_name));
}

std::string Entries(const std::vector<Flag>& flags) {
  std::string entries;
  for (const Flag& flag : flags) {
    entries += fmt::format(".TP\n{}\n{}.\n", Tag(flag), Escaped(flag.Description()));
    if (!flag.needs.empty()) entries += fmt::format("Needs {}.\n", Bold(flag.needs));
    for (const std::string& other : flag.excludes)
      entries += fmt::format("Excludes {}.\n", Bold(other));
  }
  return entries;
}

std::string Example(std::string_view lines) {
  std::string example = ".PP\n.EX\n";
  while (!lines.empty()) example += Escaped(formats::TakeLine(lines)) + "\n";
  return example + ".EE\n";
}

// Options that the command as a whole lists, or an earlier subcommand, are not repeated.
std::string Subcommands(const Usage& usage) {
  std::string section = ".SH COMMANDS\n";
  std::string listed = Entries(usage.Options());
  const std::string common = listed;
  std::string listed_by;
  for (const Usage& subcommand : usage.subcommands) {
    const Manual& manual = subcommand.manual;
    section +=
        fmt::format(".SS {}\n{}.PP\n{}\n{}", Escaped(manual.subcommand()), Synopsis(subcommand),
                    Escaped(manual.summary), Entries(subcommand.Positionals()));
    const std::string options = Entries(subcommand.Options());
    if (options != common && options == listed) {
      section += fmt::format(".PP\nIts options are those of {}.\n", Bold(listed_by));
    } else if (options != common) {
      section += listed = options;
      listed_by = manual.subcommand();
    }
    section += Example(manual.example);
  }
  return section;
}

// As whatis shows it: "label or filter documents".
std::string Purpose(std::string summary) {
  summary.front() = static_cast<char>(std::tolower(summary.front()));
  if (summary.ends_with('.')) summary.pop_back();
  return Escaped(summary);
}

}  // namespace

std::string ManPage(const Usage& usage, const std::string& version) {
  const Manual& manual = usage.manual;
  std::string title = manual.name;
  for (char& c : title) c = static_cast<char>(std::toupper(c));

  std::string page = fmt::format(
      ".TH \"{}\" 1 \"\" \"Latent {}\" \"Latent Manual\"\n.nh\n.ad l\n"
      ".SH NAME\n{} \\- {}\n.SH SYNOPSIS\n{}",
      Escaped(title), version, Escaped(manual.name), Purpose(manual.summary), Synopsis(usage));
  if (const std::string arguments = Entries(usage.Positionals()); !arguments.empty()) {
    page += ".SH ARGUMENTS\n" + arguments;
  }
  page += ".SH OPTIONS\nA long option may have one dash or two.\n" + Entries(usage.Options());
  if (!usage.subcommands.empty()) page += Subcommands(usage);
  return fmt::format("{}.SH EXAMPLES\n{}{}", page, Example(manual.example), kEnding);
}

}  // namespace latent::cli
