// How a run ended: its exit status, the word that a report has for that, and the error.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace latent::cli {

struct Outcome {
  int status = 0;
  std::string_view word = "ok";  // docs/nightly.md lists them.
  std::string message;           // Empty for a success, and for a closed pipe.
};

// Calls `work`, and turns any exception into an outcome.
Outcome OutcomeOf(const std::function<void()>& work);

}  // namespace latent::cli
