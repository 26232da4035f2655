// lda-train: finds the topics of text, or of a Matrix Market corpus.
#include "lib/cli/command.h"
#include "lib/cli/lda/topic_training.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-train",
       .summary = "Find the topics of a corpus, by variational Bayes or by Gibbs sampling.",
       .example = "lda-train articles/ --topics 20 -o news.lda\n"
                  "lda-train news.mm.bz2 --vocab news_wordids.txt --topics 100 -o news.lda\n"
                  "lda-train news.mm --vocab news_wordids.txt --topics 1000 --algorithm gibbs "
                  "-o fine.lda\n"
                  "lda-train today.jsonl --field text --update news.lda --forget 0.9 -o news.lda"});
  cli::TopicTraining training(command);

  return command.Run(argc, argv, [&] {
    training.Prepare(parallel::Alone());
    training.Train(parallel::Alone());
  });
}
