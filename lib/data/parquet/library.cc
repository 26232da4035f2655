#include "lib/data/parquet/library.h"

#include "lib/io/module.h"

namespace latent::data {

const ParquetLibrary& LoadParquetLibrary() {
  static const ParquetLibrary& library = []() -> const ParquetLibrary& {
    const auto [address, fault] = io::FindInModule("latent-parquet", "latent_parquet_library");
    if (address != nullptr) return *static_cast<const ParquetLibrary*>(address);
    throw NoParquetLibrary("Parquet needs an installation that was built with Apache Arrow: " +
                           fault);
  }();
  return library;
}

}  // namespace latent::data
