// lda-train: finds the topics of a Matrix Market corpus.
#include <string>

#include "formats/topic_model.h"
#include "lib/cli/command.h"
#include "lib/lda/train.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command(
      {.name = "lda-train",
       .summary = "Finds the topics of a corpus, by online collapsed variational Bayes.",
       .example = "lda-train news.mm.bz2 --vocab news_wordids.txt --topics 100 -o news.lda\n"
                  "lda-topics news.lda"});
  lda::CorpusFiles files;
  lda::TrainOptions options;
  std::string model_path;
  int threads = 0;
  const cli::Range prior{lda::kSmallestPrior, lda::kLargestPrior};
  command.Input("CORPUS", files.matrix, "Matrix Market, documents by terms").Required();
  command.Input("--vocab", files.vocabulary, "The words of the terms, as a gensim text dictionary");
  command.Switch("--transpose", files.transpose, "The corpus is terms by documents");
  command.Number("--topics", options.topics, {1, formats::kMostTopics}, "Number of topics")
      .Required();
  command.Number("--passes", options.passes, {1}, "Passes over the corpus")
      .ShowDefault("enough for 320 updates");
  command.Number("--chunksize", options.chunksize, {1}, "Documents in each update")
      .ShowDefault("by the size of the corpus, at most 2000");
  command.Number("--iterations", options.iterations, {1}, "Most sweeps over a document in a pass");
  command.Number("--gamma-threshold", options.gamma_threshold, {0},
                 "Stop sweeping once a document's topic counts change by less, on average");
  command.Number("--decay", options.decay, {0, 1}, "Update t has the weight (offset + t) ^ -decay");
  command.Number("--offset", options.offset, {1}, "Larger values damp the first updates");
  command.Number("--alpha", options.alpha, prior, "Prior count of each topic in a document")
      .ShowDefault("5/topics, at most 0.1");
  command.Number("--eta", options.eta, prior, "Prior count of each term in a topic");
  command.Seed(options.seed);
  command.Threads(threads);
  command.Output(model_path, "The model").Required();

  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(model_path, cli::Command::Content::kBinary);
    parallel::ThreadPool pool(threads);
    formats::WriteTopicModel(lda::Train(files, options, pool, command.console()), output.sink());
    output.Commit();
  });
}
