// ft-compat: takes fastText's own command line, so that a link named fasttext drops in.
#include "lib/cli/fasttext/fasttext_commands.h"
#include "lib/cli/subcommands.h"

int main(int argc, char** argv) {
  using namespace latent;
  return cli::RunSubcommand(
      {.name = "ft-compat",
       .summary = "Run a fastText command line, and print what fastText prints.",
       .example = "ln -s \"$(command -v ft-compat)\" ~/bin/fasttext\n"
                  "ft-compat predict-prob lid.176.ftz lines.txt 2 0.1"},
      cli::FastTextCommands(), argc, argv);
}
