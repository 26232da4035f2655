// lda-corpus: turns text into a bag-of-words corpus.
#include <optional>
#include <string>

#include "formats/lda/word_splitter.h"
#include "formats/limits.h"
#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/lda/files/text_files.h"
#include "lib/lda/files/topic_model_file.h"

int main(int argc, char** argv) {
  using namespace latent;
  cli::Command command({.name = "lda-corpus",
                        .summary = "Count the words of documents into a matrix and a dictionary.",
                        .example =
                            "lda-corpus articles/ -o news\n"
                            "lda-corpus speeches.csv --field text --id-field id -o speeches"});
  lda::TextInputs inputs;
  lda::CorpusOptions& options = inputs.options;
  std::string model_path;
  std::string prefix;
  command.Inputs("INPUT", inputs.records.paths,
                 "Files with a document on each line, or folders with one in each file");
  cli::DeclareCorpusFlags(command, inputs);
  cli::DeclareIdField(command, inputs.records);
  command
      .Number("--max-df", options.max_df, {cli::kAboveZero},
              "Drop words that are in more than this share of the documents; above 1, this number")
      .ShowDefault("1, or 0.5 with --stop-words none");
  command.Number("--max-terms", options.max_terms, {1, formats::kMaxTerms},
                 "Keep at most this many words, the most widespread");
  command
      .Number("--min-length", options.rules.min_length, {1, formats::WordSplitter::kMaxWordLength},
              "Drop words with fewer characters")
      .ShowDefault("2, or 1 for Han, Hangul and --tokenized");
  command.Switch("--keep-case", options.rules.keep_case, "Tell upper from lower case");
  command.Switch("--keep-digits", options.rules.keep_digits, "Keep numbers as words");
  command.Input("--vocab", model_path,
                "A model to update: follow its rules, and keep all its words");
  command.Threads();
  command.OutputPrefix(prefix, "The files are PREFIX.mm, PREFIX_wordids.txt and PREFIX_docids.txt");

  return command.Run(argc, argv, [&] {
    if (!model_path.empty()) {
      command.Refuse({"--min-length", "--keep-case", "--keep-digits"},
                     "cannot change the rules of the model in --vocab");
    }
    io::Output matrix = command.OpenOutput(prefix + ".mm", data::FileFormat::kMatrixMarket);
    io::Output dictionary = command.OpenOutput(prefix + "_wordids.txt", data::FileFormat::kText);
    io::Output ids = command.OpenOutput(prefix + "_docids.txt", data::FileFormat::kText);
    std::optional<formats::TopicModel> model;
    if (!model_path.empty()) model = lda::OpenTopicModel(model_path, command.context());
    data::RecordReader reader(inputs.records, command.context());
    lda::CountText(reader, inputs, model ? &*model : nullptr, ids.sink(), command.context())
        .Write(matrix.sink(), dictionary.sink());
    io::CommitTogether(matrix, dictionary, ids);
  });
}
