// The flags that say how records are read, which mean the same in every tool.
#pragma once

#include <string>

#include "lib/cli/command.h"
#include "lib/data/record.h"

namespace latent::cli {

// The tool declares the paths itself, and --shard if it has that.
Flag& DeclareField(Command& command, data::RecordInputs& inputs);
Flag& DeclareIdField(Command& command, data::RecordInputs& inputs);
Flag& DeclareEncoding(Command& command, std::string& encoding);

// --field, --encoding, --plain, --on-error and --max-skipped.
void DeclareRecordFlags(Command& command, data::RecordInputs& inputs);

}  // namespace latent::cli
