// One flag or argument of a command: its definition, and how its text becomes a value.
#pragma once

#include <functional>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace latent::cli {

// The command line is wrong. The exit status is 2, as it is for any std::invalid_argument, which
// the engines throw for options that do not suit the model.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// The work was done, and its result is below the floor that the user set. The exit status is 3.
class GateFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Flag {
  // A repeated flag keeps its last value, unless it is kRepeated. kMany is for positionals.
  enum class Arity { kSwitch, kOne, kRepeated, kMany };

  std::string names;       // "-o,--output", or "MODEL" for a positional argument.
  std::string value_name;  // "FILE"
  std::string help;
  std::string shown_default;
  Arity arity = Arity::kOne;
  bool required = false;
  bool given = false;  // Set by parsing.
  // Called with each value given; with none for a switch. A UsageError says what was expected.
  std::function<void(const std::string&)> assign;

  std::string needs;                  // Another flag that must be given with this one,
  std::vector<std::string> excludes;  // and those that must not.

  std::vector<std::string> suggestions;  // Values for the shell to complete.

  std::string name() const { return names.substr(names.rfind(',') + 1); }
  bool is_positional() const { return !names.starts_with('-'); }
  std::vector<std::string> Spellings() const;
  std::string Description() const;  // The help, with the default or that it is required.

  Flag& Suggest(std::vector<std::string> values) {
    suggestions = std::move(values);
    return *this;
  }

  Flag& Needs(std::string name) {
    needs = std::move(name);
    return *this;
  }

  Flag& Excludes(std::string name) {
    excludes.push_back(std::move(name));
    return *this;
  }

  Flag& Required() {
    required = true;
    return *this;
  }

  // Replaces the default that --help shows; an empty text hides it.
  Flag& ShowDefault(std::string text) {
    shown_default = std::move(text);
    return *this;
  }
};

// The numbers that a flag accepts, both ends included.
struct Range {
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();
};

// Smaller than any float but zero: Range{kAboveZero} accepts the positive numbers.
inline constexpr double kAboveZero = std::numeric_limits<float>::min();

// The number in `text`, or a UsageError. Defined for the 32- and 64-bit arithmetic types.
template <class T>
T ParseInRange(std::string_view text, Range range);

// The position of `text` among `choices`, or a UsageError that lists them.
size_t ParseChoice(std::string_view text, const std::vector<std::string>& choices);

// Values with commas between them, quoted as in CSV. An empty one is a UsageError.
std::vector<std::string> ParseList(std::string_view text);

// `path`, unless it is empty. An unset shell variable is the usual cause of that UsageError.
const std::string& CheckedPath(const std::string& path);

}  // namespace latent::cli
