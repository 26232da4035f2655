// The flags that say how examples are read and how text is prepared.
#pragma once

#include <string>

#include "lib/cli/command.h"
#include "lib/fasttext/files/examples.h"

namespace latent::cli {

// --lowercase, --normalize and --unicode-breaks.
void DeclareCleaningFlags(Command& command, fasttext::Cleaning& cleaning);

// Paths of examples. The flag may be repeated, or is a positional that takes several.
Flag& DeclareExamplePaths(Command& command, const std::string& name,
                          fasttext::ExampleInputs& inputs, const std::string& help);

// --label-prefix, --label-field and the flags of records.
void DeclareExampleFlags(Command& command, fasttext::ExampleInputs& inputs,
                         std::string& label_prefix);

// What fastText has nothing like: --class, and the flags of cleaning.
void DeclareFurtherExampleFlags(Command& command, fasttext::ExampleInputs& inputs);

// Throws a UsageError if there is neither a path, whose flag has this name, nor a class.
void RequireExamples(const fasttext::ExampleInputs& inputs, const std::string& name);

// For ft-compat: the text is taken as fastText takes it, unless the user has said how.
void ReadAsFastText(data::RecordInputs& inputs);

}  // namespace latent::cli
