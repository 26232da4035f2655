// All that a command says of itself. Its help, man page and completion are made from this alone.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "lib/cli/flag.h"

namespace latent::cli {

struct Manual {
  std::string name;     // "ft-predict", or "ft-compat dump" for a subcommand.
  std::string summary;  // One imperative sentence.
  std::string example;  // Command lines, one a line.

  std::string tool() const { return name.substr(0, name.find(' ')); }
  std::string subcommand() const { return name.substr(name.find(' ') + 1); }
};

struct Usage {
  Manual manual;
  std::deque<Flag> flags;  // A deque, so that references to them stay valid.
  std::vector<Usage> subcommands;

  std::vector<Flag> Positionals() const;
  std::vector<Flag> Options() const;  // Ends with HelpFlag and VersionFlag.
};

// Every command has these two, and the parser answers them.
Flag HelpFlag();
Flag VersionFlag();

// For groff's man macros.
std::string ManPage(const Usage& usage, const std::string& version);

// A script to source. It needs nothing from the bash-completion package.
std::string BashCompletion(const Usage& usage);

}  // namespace latent::cli
