// Sets up the process so that a signal or an odd parent cannot cause silent damage.
#pragma once

#include <string>

namespace latent::cli {

// A fatal signal removes unfinished outputs and then takes its usual course. A closed pipe and
// the file-size limit become write errors, and a mapped file that is cut short becomes a one-line
// error.
void InstallSignalHandlers(const std::string& tool);

// If the parent closed a standard stream, keeps our own files from taking its number. Using the
// stream still fails.
void ReserveStandardStreams();

// Follows $LATENT_SIMD. A bad value there or in $LATENT_THREADS is bad usage.
void ApplyEnvironment();

}  // namespace latent::cli
