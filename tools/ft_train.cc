// ft-train: trains a fastText classifier or word vectors, with fastText's own flags.
#include "lib/cli/fasttext/training_command.h"

int main(int argc, char** argv) {
  using namespace latent;
  using formats::ModelKind;
  cli::Command command({.name = "ft-train",
                        .summary = "Train a fastText classifier or word vectors.",
                        .example = "ft-train -input labelled.txt.gz -output news -wordNgrams 2\n"
                                   "ft-train --model skipgram -input wiki.txt -output vectors"});
  cli::TrainingCommand training(command);
  command.Choice("--model", training.options().model,
                 {{"supervised", ModelKind::kSupervised},
                  {"skipgram", ModelKind::kSkipgram},
                  {"cbow", ModelKind::kCbow}},
                 "A classifier, or word vectors, which also go to PREFIX.vec");
  command.Switch("--exact", training.options().exact,
                 "Write fastText's bytes: take its defaults and the file's order, on one thread");
  // ft-compat, like fastText, ignores these where they do nothing.
  for (const char* name : {"--cropMin", "--cropMax", "--cropUnit"})
    command.Declared(name).Needs("--cropProb");
  for (const char* name : {"--autotune-duration", "--autotune-metric", "--autotune-predictions",
                           "--autotune-modelsize"})
    command.Declared(name).Needs("--autotune-validation");

  return command.Run(argc, argv, [&] {
    training.DropOutputSuffix();
    training.Run(/*always_vec=*/false);
  });
}
