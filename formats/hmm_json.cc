#include "formats/hmm_json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <string>

#include "formats/format_error.h"
#include "formats/symbol_text.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

namespace json = simdjson::ondemand;

using Row = std::vector<double>;

// Reads the document into the fields, as they are. Its errors have a line.
class ModelParser {
 public:
  explicit ModelParser(std::string_view text) : text_(text) {}

  HmmParameters Parse() {
    HmmParameters model;
    try {
      document_ = parser_.iterate(text_);
      started_ = true;
      for (json::field field : document_.get_object()) {
        key_ = field.unescaped_key().value();
        if (!keys_.insert(key_).second) Fail(fmt::format("the key {} appears twice", Quote(key_)));
        ParseField(field.value(), model);
      }
    } catch (const simdjson::simdjson_error& error) {
      Fail(Describe(error));
    }
    if (Line() != 0) Fail("more text follows the model");
    for (const char* key : {"start", "transition", "emission"}) {
      if (!keys_.contains(key)) throw FormatError(fmt::format("the key '{}' is missing", key));
    }
    return model;
  }

 private:
  void ParseField(json::value value, HmmParameters& model) {
    if (key_ == "start") {
      expected_ = "a list of numbers";
      model.start = ParseRow(value);
    } else if (key_ == "transition" || key_ == "emission") {
      expected_ = "a list of lists of numbers";
      std::vector<Row>& matrix = key_ == "transition" ? model.transition : model.emission;
      for (json::value row : value.get_array()) matrix.push_back(ParseRow(row));
    } else if (key_ == "states" || key_ == "symbols") {
      expected_ = "a list of names";
      Alphabet& alphabet = key_ == "states" ? model.states : model.symbols;
      for (json::value name : value.get_array()) AddName(ParseName(name), alphabet);
      if (alphabet.size() == 0) Fail(fmt::format("'{}' is empty", key_));
    } else {
      Fail(
          fmt::format("unknown key {}; a model has start, transition, emission, states and symbols",
                      Quote(key_)));
    }
  }

  Row ParseRow(json::value list) {
    Row row;
    for (json::value item : list.get_array()) {
      const double probability = row.emplace_back(item.get_double().value());
      if (probability >= 0) continue;
      Fail(
          fmt::format("'{}' holds {}; give plain probabilities, not negative numbers or logarithms",
                      key_, probability));
    }
    return row;
  }

  // The faces of a die are named 1 to 6, and few people would put them in quotes.
  static std::string ParseName(json::value name) {
    if (name.type() == json::json_type::number) return std::to_string(name.get_int64().value());
    return std::string(name.get_string().value());
  }

  void AddName(const std::string& name, Alphabet& alphabet) {
    const auto refuse = [&](std::string_view reason) {
      Fail(fmt::format("the name {} in '{}' {}", Quote(name), key_, reason));
    };
    if (name.empty()) refuse("is empty");
    if (name.size() > Alphabet::kLongestName) refuse("is too long");
    if (name.find_first_of(kWhitespace) != name.npos) refuse("holds white space");
    if (key_ == "symbols" && name.find(',') != name.npos) refuse("holds a comma");
    if (alphabet.Find(name) != Alphabet::kAbsent) refuse("appears twice");
    alphabet.Add(name);
  }

  std::string Describe(const simdjson::simdjson_error& error) const {
    switch (error.error()) {
      case simdjson::INCORRECT_TYPE:
      case simdjson::NUMBER_ERROR:
        return fmt::format("'{}' must be {} in strict JSON (0.5, not .5; no trailing comma)", key_,
                           expected_);
      case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      case simdjson::UNCLOSED_STRING:
        return "truncated, or not valid JSON: a quote or bracket is not closed at the end";
      case simdjson::TAPE_ERROR:
        return "not valid JSON: a comma, quote or bracket is missing or out of place";
      default:
        return fmt::format("not valid JSON: {}", error.what());
    }
  }

  // The line that the parser has reached, or 0 if it is at the end.
  uint64_t Line() {
    const char* place = nullptr;
    if (!started_ || document_.current_location().get(place) != simdjson::SUCCESS) return 0;
    return 1 + std::count<const char*>(text_.data(), place, '\n');
  }

  [[noreturn]] void Fail(const std::string& cause) { throw FormatError(cause, Line()); }

  simdjson::padded_string text_;
  json::parser parser_;
  json::document document_;
  bool started_ = false;
  std::set<std::string> keys_;
  std::string key_;
  std::string_view expected_;
};

void RequireOneEach(size_t size, std::string_view what, std::string_view items, size_t expected,
                    std::string_view kind) {
  if (size == expected) return;
  throw FormatError(fmt::format("{} needs as many {} as there are {} ({}), but has {}", what, items,
                                kind, expected, size));
}

void Normalise(Row& row, std::string_view what) {
  constexpr double kRoundedByHand = 0.0101;    // Three times 0.33 passes.
  constexpr double kRoundedByMachine = 1e-12;  // Rescaling this little would only upset ties.
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  if (std::abs(sum - 1) > kRoundedByHand) {
    throw FormatError(fmt::format("{} sums to {:.6g}, not 1", what, sum));
  }
  if (std::abs(sum - 1) <= kRoundedByMachine) return;
  for (double& probability : row) probability /= sum;
}

void CheckMatrix(std::vector<Row>& matrix, std::string_view key, const Alphabet& states,
                 size_t columns, std::string_view column_kind) {
  for (size_t state = 0; state < matrix.size(); ++state) {
    const std::string what = fmt::format("the '{}' row of state {}", key, Quote(states[state]));
    RequireOneEach(matrix[state].size(), what, "values", columns, column_kind);
    Normalise(matrix[state], what);
  }
}

}  // namespace

HmmParameters ParseHmmJson(std::string_view text) {
  const size_t first = text.find_first_not_of(kWhitespace);
  if (first == text.npos) throw FormatError("empty, not a JSON model");
  if (text[first] != '{') throw FormatError("not a JSON model, which begins with '{'");
  HmmParameters model = ModelParser(text).Parse();

  if (model.states.size() == 0) model.states = Alphabet::Numbers(model.start.size());
  const size_t states = model.states.size();
  RequireOneEach(model.start.size(), "'start'", "values", states, "states");
  Normalise(model.start, "'start'");
  RequireOneEach(model.transition.size(), "'transition'", "rows", states, "states");
  RequireOneEach(model.emission.size(), "'emission'", "rows", states, "states");

  if (model.symbols.size() == 0) model.symbols = Alphabet::Numbers(model.emission[0].size());
  CheckMatrix(model.transition, "transition", model.states, states, "states");
  CheckMatrix(model.emission, "emission", model.states, model.symbols.size(), "symbols");
  return model;
}

}  // namespace latent::formats
