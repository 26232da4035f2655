// The flags that say how documents are read, for the tools that take them.
#pragma once

#include <string>
#include <string_view>

#include "lib/cli/command.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/document_text.h"

namespace latent::cli {

void DeclareTextField(Command& command, std::string& field);
void DeclareTranspose(Command& command, bool& transpose);

// The tool declares the paths itself.
void DeclareTextFlags(Command& command, lda::TextInputs& inputs);
void DeclareBagFlags(Command& command, lda::BagInputs& inputs);

// For a run that reads no documents; see Command::Refuse.
void RefuseBagFlags(const Command& command, std::string_view reason);

// For a model that has, or will have, no words. It warns only on a terminal, since a script may
// well want the numbers.
void WarnOfNumbersForWords(Command& command, std::string_view remedy);

}  // namespace latent::cli
