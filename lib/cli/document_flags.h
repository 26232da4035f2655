// The flags that say how documents are read, for the tools that take them.
#pragma once

#include "lib/cli/command.h"
#include "lib/data/bag_reader.h"
#include "lib/data/document_text.h"

namespace latent::cli {

// The tool declares the paths itself.
void DeclareTextFlags(Command& command, data::TextInputs& inputs);
void DeclareBagFlags(Command& command, data::BagInputs& inputs);

}  // namespace latent::cli
