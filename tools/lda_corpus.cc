// lda-corpus: turns text into a bag-of-words corpus.
#include <optional>
#include <string>

#include "lib/cli/command.h"
#include "lib/cli/lda/document_flags.h"
#include "lib/cli/record_flags.h"
#include "lib/lda/files/text_files.h"
#include "lib/lda/files/topic_model_file.h"

namespace {

using namespace latent;

void PrintStopWords(cli::Command& command, const lda::TextInputs& inputs,
                    const formats::TopicModel* model) {
  io::Output output = command.OpenOutput(io::kStandardStream, data::FileFormat::kText);
  for (const std::string& entry :
       lda::ListStopWords(lda::WithStopWords(inputs, command.context()), model))
    output.Write(entry + '\n');
  output.Commit();
}

}  // namespace

int main(int argc, char** argv) {
  cli::Command command(
      {.name = "lda-corpus",
       .summary = "Count the words of documents into a matrix and a dictionary.",
       .example = "lda-corpus articles/ -o news\n"
                  "lda-corpus speeches.csv --field text --id-field id -o speeches\n"
                  "lda-corpus reden.csv --field text --language de --stem --phrases -o reden"});
  lda::TextInputs inputs;
  bool prints_stop_words = false;
  std::string model_path;
  std::string prefix;
  command.Inputs("INPUT", inputs.records.paths,
                 "Files with a document on each line, or folders with one in each file");
  cli::DeclareCorpusFlags(command, inputs);
  cli::DeclareIdField(command, inputs.records);
  cli::DeclareWordFlags(command, inputs.options);
  command.Switch("--tfidf", inputs.options.rules.tfidf,
                 "Write tf-idf weights, as gensim's, in place of counts");
  command.Switch("--print-stop-words", prints_stop_words,
                 "Print the stop words that these flags give, and read no document");
  command.Input("--vocab", model_path,
                "A model to update: follow its rules, and keep all its words");
  command.Threads();
  command
      .OutputPrefix(prefix,
                    "The files are PREFIX.mm, PREFIX_wordids.txt and PREFIX_docids.txt (required, "
                    "except with --print-stop-words)")
      .Excludes("--print-stop-words")
      .required = false;

  return command.Run(argc, argv, [&] {
    if (!model_path.empty()) cli::RefuseNewRules(command, "--vocab");
    if (prefix.empty() && !prints_stop_words) throw cli::UsageError("--output is required");
    std::optional<formats::TopicModel> model;
    if (!model_path.empty()) model = lda::OpenTopicModel(model_path, command.context());
    if (prints_stop_words) return PrintStopWords(command, inputs, model ? &*model : nullptr);
    io::Output matrix = command.OpenOutput(prefix + ".mm", data::FileFormat::kMatrixMarket);
    io::Output dictionary = command.OpenOutput(prefix + "_wordids.txt", data::FileFormat::kText);
    io::Output ids = command.OpenOutput(prefix + "_docids.txt", data::FileFormat::kText);
    data::RecordReader reader(inputs.records, command.context());
    lda::CountText(reader, inputs, model ? &*model : nullptr, ids.sink(), command.context())
        .Write(matrix.sink(), dictionary.sink());
    command.context().totals.written = command.context().totals.good;
    io::CommitTogether(matrix, dictionary, ids);
  });
}
