#include "lib/cli/document_flags.h"

namespace latent::cli {

void DeclareTextFlags(Command& command, data::TextInputs& inputs) {
  command.Text("--field", "KEY", inputs.field, "Read JSON Lines, with the text under this key");
  command.Text("--id-field", "KEY", inputs.id_field, "The key of each record's id")
      .ShowDefault("its line");
  command.Text("--encoding", "NAME", inputs.encoding, "Of text without a byte-order mark")
      .ShowDefault("UTF-8");
  command.Switch("--plain", inputs.plain,
                 "Read lines as text, even if they look like JSON or a matrix");
  command.Choice("--on-error", inputs.on_error,
                 {{"fail", data::OnError::kFail}, {"skip", data::OnError::kSkip}},
                 "What to do with a record or file that is not readable text");
}

void DeclareBagFlags(Command& command, data::BagInputs& inputs) {
  DeclareTextFlags(command, inputs.text);
  command.Input("--vocab", inputs.vocabulary, "A matrix's dictionary, if it is not the model's");
  command.Input("--ids", inputs.ids, "A matrix's document ids, one a line");
  command.Switch("--transpose", inputs.transpose, "The matrix is terms by documents");
}

}  // namespace latent::cli
