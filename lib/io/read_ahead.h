// Reads a source on a thread of its own. A codec that many threads took turns at would always find
// its window in another core's cache, and would hold them all up.
#pragma once

#include <memory>

#include "lib/io/source.h"

namespace latent::io {

// The source never waits for another process. What it throws comes after all that it gave.
std::unique_ptr<Source> ReadAhead(std::unique_ptr<Source> source);

}  // namespace latent::io
