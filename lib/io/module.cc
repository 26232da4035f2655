#include "lib/io/module.h"

#include <dlfcn.h>

#include <filesystem>

namespace latent::io {

ModuleSymbol FindInModule(const std::string& name, const char* symbol) {
  static constexpr char kInThisLibrary = 0;
  Dl_info self{};
  dladdr(&kInThisLibrary, &self);
  const std::filesystem::path path =
      std::filesystem::path(self.dli_fname).parent_path() / name / "module.so";
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* address = module != nullptr ? dlsym(module, symbol) : nullptr;
  return {address, address == nullptr ? dlerror() : ""};
}

}  // namespace latent::io
