// lda-corpus: turns text into a bag-of-words corpus.
#include <string>

#include "formats/lda/topic_model.h"
#include "formats/lda/word_splitter.h"
#include "formats/limits.h"
#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/lda/files/build_corpus.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({.name = "lda-corpus",
                        .summary = "Count the words of documents into a matrix and a dictionary.",
                        .example =
                            "lda-corpus articles/ -o news\n"
                            "lda-corpus posts.jsonl.gz --field text --id-field id -o posts"});
  lda::TextInputs inputs;
  lda::CorpusOptions options;
  std::string prefix;
  int threads = 0;
  command.Inputs("INPUT", inputs.paths,
                 "Files with a document on each line, or folders with one in each file");
  cli::DeclareTextFlags(command, inputs);
  command.Input("--stop-words", options.stop_words, "Words to leave out: a file, english or none")
      .ShowDefault(options.stop_words)
      .Suggest({"english", "none"});
  command.Number("--min-df", options.min_df, {1}, "Drop words that are in fewer documents")
      .ShowDefault("5, or 2 below 1000 documents");
  command.Number(
      "--max-df", options.max_df, {cli::kAboveZero},
      "Drop words that are in more than this share of the documents; above 1, this number");
  command.Number("--max-terms", options.max_terms, {1, formats::kMaxTerms},
                 "Keep at most this many words, the most widespread");
  command.Number("--min-length", options.rules.min_length,
                 {1, formats::WordSplitter::kMaxWordLength}, "Drop words with fewer characters");
  command.Switch("--keep-case", options.rules.keep_case, "Tell upper from lower case");
  command.Switch("--keep-digits", options.rules.keep_digits, "Count digits as letters");
  command.Threads(threads);
  command.OutputPrefix(prefix, "The files are PREFIX.mm, PREFIX_wordids.txt and PREFIX_docids.txt");

  return command.Run(argc, argv, [&] {
    io::Output matrix = command.OpenOutput(prefix + ".mm");
    io::Output dictionary = command.OpenOutput(prefix + "_wordids.txt");
    io::Output ids = command.OpenOutput(prefix + "_docids.txt");
    parallel::ThreadPool pool(threads);
    lda::BuildCorpus(inputs, options, {matrix.sink(), dictionary.sink(), ids.sink()}, pool,
                     command.console());
    io::CommitTogether(matrix, dictionary, ids);
  });
}
