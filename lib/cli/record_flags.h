// The flags that say how records are read, which mean the same in every tool, and the names of
// files that records are written to.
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

// The first of JSON Lines, CSV and TSV that any of the names promises.
std::optional<data::FileFormat> NamedRecordFormat(const std::vector<std::string>& names);

// Opens an output for records whose format is not known yet.
io::Output OpenRecordOutput(Command& command, const std::string& path);

}  // namespace latent::cli
