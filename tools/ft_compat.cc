// ft-compat: takes fastText's own command line, so that a link named fasttext drops in.
#include "lib/cli/fasttext_commands.h"

int main(int argc, char** argv) {
  using namespace latent;
  const cli::Manual manual{"ft-compat",
                           "Run a fastText command line, and print what fastText prints.",
                           "ln -s \"$(command -v ft-compat)\" ~/bin/fasttext\n"
                           "ft-compat predict-prob lid.176.ftz lines.txt 2 0.1"};
  cli::Command command(manual);
  for (const cli::FastTextCommand& known : cli::FastTextCommands()) {
    if (argc > 1 && known.name == argv[1]) return known.run(command, argc - 1, argv + 1);
  }

  std::string names;
  for (const cli::FastTextCommand& known : cli::FastTextCommands())
    names += (names.empty() ? "" : ", ") + known.name;
  const auto refuse = [&](const std::string&) {
    throw cli::UsageError("expected one of " + names);
  };
  command.Custom("COMMAND", "", refuse, names + ". Each has its own --help").Required();
  return command.Run(std::min(argc, 2), argv, [] {});
}
