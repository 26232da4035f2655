// Modules: the parts of Latent that need a large library, and are loaded only when a job needs
// them.
#pragma once

#include <string>

namespace latent::io {

struct ModuleSymbol {
  const void* address;  // Null if it cannot be had,
  std::string fault;    // for this reason.
};

// The module is NAME/module.so, in the folder of the library that holds this code. It stays loaded.
ModuleSymbol FindInModule(const std::string& name, const char* symbol);

}  // namespace latent::io
