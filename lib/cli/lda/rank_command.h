// Runs one command line on every rank of a job, so that the user hears of it once.
#pragma once

#include <functional>

#include "lib/cli/command.h"
#include "lib/parallel/ranks.h"

namespace latent::cli {

// As Command::Run. The first rank alone prints help and finds bad usage, in `prepare`, which talks
// to no other rank; only then do the others start. A rank that fails later aborts the job.
int RunOnRanks(Command& command, int argc, const char* const* argv, parallel::Ranks& ranks,
               const std::function<void()>& prepare, const std::function<void()>& work);

}  // namespace latent::cli
