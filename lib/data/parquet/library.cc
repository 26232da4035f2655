#include "lib/data/parquet/library.h"

#include <dlfcn.h>

#include <filesystem>

namespace latent::data {

// The module lies below the folder of the library that holds this code, and is never unloaded.
const ParquetLibrary& LoadParquetLibrary() {
  static const ParquetLibrary& library = []() -> const ParquetLibrary& {
    static constexpr char kInThisLibrary = 0;
    Dl_info self{};
    dladdr(&kInThisLibrary, &self);
    const std::filesystem::path path =
        std::filesystem::path(self.dli_fname).parent_path() / "latent-parquet/module.so";
    void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    const void* found = module != nullptr ? dlsym(module, "latent_parquet_library") : nullptr;
    if (found != nullptr) return *static_cast<const ParquetLibrary*>(found);
    throw NoParquetLibrary(
        std::string("Parquet needs an installation that was built with Apache Arrow: ") +
        dlerror());
  }();
  return library;
}

}  // namespace latent::data
