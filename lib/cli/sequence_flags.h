// The flags that say how sequences are read, for the tools that take them.
#pragma once

#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/data/sequence_reader.h"

namespace latent::cli {

// INPUT..., -i, --per and --tokens.
void DeclareSequenceInputs(Command& command, std::vector<std::string>& paths,
                           data::SequenceReader::Options& options);

// --unknown, for a tool that reads with a model's symbols.
void DeclareUnknownSymbols(Command& command, data::SequenceReader::Options& options);

}  // namespace latent::cli
