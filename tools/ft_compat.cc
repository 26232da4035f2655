// ft-compat: takes fastText's own command line, so that a link named fasttext drops in.
#include <fmt/format.h>

#include <algorithm>

#include "lib/cli/fasttext_commands.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({"ft-compat", "Run a fastText command line, and print what fastText prints.",
                        "ln -s \"$(command -v ft-compat)\" ~/bin/fasttext\n"
                        "ft-compat predict-prob lid.176.ftz lines.txt 2 0.1"});
  std::vector<std::string> names;
  for (const cli::FastTextCommand& known : cli::FastTextCommands()) {
    if (argc > 1 && known.name == argv[1]) return known.run(command, argc - 1, argv + 1);
    names.push_back(known.name);
  }

  // What is left is --help, --version or a mistake.
  const auto refuse = [&](const std::string& name) { cli::ParseChoice(name, names); };
  const std::string help = fmt::format("{}. Each has its own --help", fmt::join(names, ", "));
  command.Custom("COMMAND", "", refuse, help).Required();
  return command.Run(std::min(argc, 2), argv, [] {});
}
