// The flags that say how documents are read, for the tools that take them.
#pragma once

#include <string_view>

#include "lib/cli/command.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/text/text_corpus.h"

namespace latent::cli {

void DeclareTranspose(Command& command, bool& transpose);

// The tool declares the paths itself.
void DeclareCorpusFlags(Command& command, data::RecordInputs& inputs, lda::CorpusOptions& options);
void DeclareBagFlags(Command& command, lda::BagInputs& inputs);

// For a run that reads no documents; see Command::Refuse.
void RefuseBagFlags(const Command& command, std::string_view reason);

}  // namespace latent::cli
