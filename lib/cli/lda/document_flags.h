// The flags that say how documents are read, for the tools that take them.
#pragma once

#include "lib/cli/command.h"
#include "lib/lda/files/bag_reader.h"
#include "lib/lda/files/text_files.h"

namespace latent::cli {

void DeclareTranspose(Command& command, bool& transpose);

// The tool declares the paths itself.
void DeclareCorpusFlags(Command& command, lda::TextInputs& inputs);
void DeclareBagFlags(Command& command, lda::BagInputs& inputs);

// The rules and filters for a new dictionary.
void DeclareWordFlags(Command& command, lda::CorpusOptions& options);
// For a tool that counts words for a model: refuses those of these flags that the model has
// settled.
void RefuseNewRules(const Command& command, std::string_view model_flag);

// CSV if the output's name says so, and otherwise TSV.
data::FileFormat TableFormatOf(const std::string& path);

}  // namespace latent::cli
