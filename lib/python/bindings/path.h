// The paths that Python passes.
#pragma once

#include <nanobind/stl/filesystem.h>

#include <filesystem>
#include <string>

namespace latent::python {

using Path = std::filesystem::path;

// To the library, - is standard input or output.
inline std::string FileName(const Path& path) { return path == "-" ? "./-" : path.string(); }

}  // namespace latent::python
