// How the library saves a model for the program that it is a guest in.
#pragma once

#include <functional>
#include <string>

#include "formats/bytes.h"
#include "lib/io/context.h"

namespace latent::io {

// Commits what `write` gives its sink, as an Output does. But an empty file is filled in place, and
// emptied again on failure: the caller may hold it open, as mkstemp leaves it, and would not see
// another that took its name.
void Save(const std::string& path, Context& context,
          const std::function<void(const formats::ByteSink&)>& write);

}  // namespace latent::io
