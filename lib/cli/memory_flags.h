// The flags that limit a tool's memory, and say where the rest goes. They write to its context.
#pragma once

#include <string>

#include "lib/cli/command.h"

namespace latent::cli {

void DeclareMaxMemory(Command& command, const std::string& shown_default = "what is available");
void DeclareTempDir(Command& command);

// Fails now, and not hours later, if the folder that --temp-dir names cannot take files.
void PrepareTempDir(Command& command);

}  // namespace latent::cli
