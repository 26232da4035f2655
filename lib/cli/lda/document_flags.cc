#include "lib/cli/lda/document_flags.h"

#include "lib/cli/record_flags.h"

namespace latent::cli {
namespace {

void DeclareTokenized(Command& command, bool& tokenized) {
  command.Switch("--tokenized", tokenized, "Take words as they are between spaces");
}

}  // namespace

void DeclareTranspose(Command& command, bool& transpose) {
  command.Switch("--transpose", transpose, "The matrix is terms by documents");
}

void DeclareCorpusFlags(Command& command, lda::TextInputs& inputs) {
  DeclareRecordFlags(command, inputs.records);
  DeclareTokenized(command, inputs.options.tokenized);
  const auto add = [&command, &inputs](const std::string& source) {
    command.ClaimInput(inputs.stop_words.emplace_back(CheckedPath(source)));
  };
  Flag& stop_words =
      command.Custom("--stop-words", "FILE", add,
                     "Words to leave out: a file, english or none; repeat it to join several");
  stop_words.ShowDefault("english").Suggest({"english", "none"}).arity = Flag::Arity::kRepeated;
  command
      .Number("--min-df", inputs.options.min_df, {1}, "Drop new words that are in fewer documents")
      .ShowDefault("2 to 5, by the size of the corpus");
}

void DeclareBagFlags(Command& command, lda::BagInputs& inputs) {
  DeclareRecordFlags(command, inputs.records);
  DeclareIdField(command, inputs.records);
  DeclareTokenized(command, inputs.tokenized);
  command.Input("--vocab", inputs.vocab, "The matrix's dictionary, if it is not the model's");
  command.Input("--ids", inputs.ids, "The matrix's document ids, one a line");
  DeclareTranspose(command, inputs.transpose);
}

}  // namespace latent::cli
