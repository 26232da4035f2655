#include "lib/cli/lda/document_flags.h"

#include <fmt/format.h>
#include <unistd.h>

namespace latent::cli {

void DeclareTextField(Command& command, std::string& field) {
  command.Text("--field", "KEY", field, "Read JSON Lines, with the text under this key");
}

void DeclareTranspose(Command& command, bool& transpose) {
  command.Switch("--transpose", transpose, "The matrix is terms by documents");
}

void DeclareTextFlags(Command& command, lda::TextInputs& inputs) {
  DeclareTextField(command, inputs.field);
  command.Text("--id-field", "KEY", inputs.id_field, "The key of each record's id")
      .ShowDefault("its line")
      .Needs("--field");
  command
      .Text("--encoding", "NAME", inputs.encoding, "The encoding of text without a byte-order mark")
      .ShowDefault("UTF-8");
  command.Switch("--plain", inputs.plain,
                 "Read lines as text, even if they look like JSON or a matrix");
  command.OnError(inputs.on_error, "a record or file that cannot be read");
}

void DeclareBagFlags(Command& command, lda::BagInputs& inputs) {
  DeclareTextFlags(command, inputs.text);
  command.Input("--vocab", inputs.vocabulary, "The matrix's dictionary, if it is not the model's");
  command.Input("--ids", inputs.ids, "The matrix's document ids, one a line");
  DeclareTranspose(command, inputs.transpose);
}

void RefuseBagFlags(const Command& command, std::string_view reason) {
  command.Refuse(
      {"--field", "--encoding", "--plain", "--on-error", "--vocab", "--ids", "--transpose"},
      reason);
}

void WarnOfNumbersForWords(Command& command, std::string_view remedy) {
  if (isatty(STDERR_FILENO) == 0) return;
  command.console().Warn(fmt::format(
      "without a dictionary, topics list column numbers such as #5; for words, {}", remedy));
}

}  // namespace latent::cli
