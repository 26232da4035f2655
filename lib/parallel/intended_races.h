// Exempts the memory accesses of a scope from ThreadSanitizer. In other builds it is nothing.
// A suppression would not do, since the sanitizer still examines every race, which is slow.
#pragma once

#ifdef LATENT_SANITIZED_THREADS
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);  // Reads too.
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
#endif

namespace latent::parallel {

struct [[maybe_unused]] IntendedRaces {
#ifdef LATENT_SANITIZED_THREADS
  IntendedRaces() { AnnotateIgnoreWritesBegin(__FILE__, __LINE__); }
  ~IntendedRaces() { AnnotateIgnoreWritesEnd(__FILE__, __LINE__); }
#endif
};

}  // namespace latent::parallel
