// How the library tells its caller about work in progress, without knowing of terminals or logs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace latent::data {

struct Progress {
  std::string_view phase;  // "reading", "training". A new phase restarts the clock.
  uint64_t done = 0;
  std::string_view unit;           // What `done` counts: "lines".
  std::optional<double> fraction;  // Of the phase, if its length is known.
  std::string detail;              // "loss 0.21"
};

// This base ignores everything. Overrides are called from any thread, about once a batch. An
// exception from Advance cancels the job.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void Advance(const Progress& /*progress*/) {}

  // Something that a curious user wants to know.
  virtual void Note(std::string_view /*message*/) {}

  // Something that every user needs to know, although the work goes on.
  virtual void Warn(std::string_view /*message*/) {}
};

}  // namespace latent::data
