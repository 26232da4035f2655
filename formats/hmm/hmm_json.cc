#include "formats/hmm/hmm_json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "formats/format_error.h"
#include "formats/hmm/density_fields.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

namespace json = simdjson::ondemand;

// A list of probabilities, or an object that names the outcomes which are possible.
struct Row {
  bool is_sparse = false;
  std::vector<double> values;
  std::vector<std::string_view> names;  // Of the values of a sparse row. They live in the parser.
};

// A model as it is written. Rows wait here because the names that they use may follow them.
struct Fields {
  Alphabet states;
  Alphabet symbols;
  Row start;
  std::vector<Row> transition;
  std::vector<Row> emission;
  std::optional<DensityFields> density;
  std::vector<std::string> labels;
  std::optional<Provenance> provenance;
};

// Reads the document into the fields, as they are. Its errors have a line.
class ModelParser {
 public:
  explicit ModelParser(std::string_view text) : text_(text) {}

  Fields Parse() {
    Fields fields;
    try {
      document_ = parser_.iterate(text_);
      started_ = true;
      for (json::field field : document_.get_object()) {
        key_ = field.unescaped_key().value();
        if (!keys_.insert(key_).second) Fail(fmt::format("the key {} appears twice", Quote(key_)));
        ParseField(field.value(), fields);
      }
    } catch (const simdjson::simdjson_error& error) {
      // The quotation shows what the eye misses, such as a curly quote or a non-breaking space.
      std::string_view rest = Rest();
      Fail(Describe(error) + (rest.empty() ? "" : ", near " + Quote(TakeLine(rest))));
    }
    if (!Rest().empty()) Fail("more text follows the model");
    for (const char* key : {"start", "transition", "emission"}) {
      if (!keys_.contains(key)) throw FormatError(fmt::format("the key '{}' is missing", key));
    }
    return fields;
  }

 private:
  void ParseField(json::value value, Fields& fields) {
    if (key_ == "start") {
      expected_ = "a list of numbers, or an object of them,";
      fields.start = ParseRow(value);
    } else if (key_ == "emission" && value.type() == json::json_type::object) {
      ParseDensity(value, fields.density.emplace());
    } else if (key_ == "provenance") {
      expected_ = "an object,";
      json::object object = value.get_object();
      fields.provenance = ParseProvenance(object.raw_json());
    } else if (key_ == "labels") {
      expected_ = "a list of names,";
      for (json::value name : value.get_array())
        CheckName(fields.labels.emplace_back(ParseName(name)));
    } else if (key_ == "transition" || key_ == "emission") {
      expected_ = "a list of lists of numbers, or of objects of them,";
      std::vector<Row>& matrix = key_ == "transition" ? fields.transition : fields.emission;
      for (json::value row : value.get_array()) matrix.push_back(ParseRow(row));
    } else if (key_ == "states" || key_ == "symbols") {
      expected_ = "a list of names, or their number,";
      (key_ == "states" ? fields.states : fields.symbols) = ParseAlphabet(value);
    } else {
      Fail(fmt::format(
          "unknown key {}; a model has start, transition, emission, states, symbols and labels",
          Quote(key_)));
    }
  }

  void ParseDensity(json::value value, DensityFields& density) {
    std::set<std::string> keys;
    for (json::field field : value.get_object()) {
      key_ = field.unescaped_key().value();
      if (!keys.insert(key_).second) Fail(fmt::format("the key {} appears twice", Quote(key_)));
      if (key_ == "type") {
        expected_ = "a name,";
        density.type = field.value().get_string().value();
      } else if (key_ == "columns") {
        expected_ = "a list of names, or their number,";
        density.columns = ParseAlphabet(field.value());
      } else {
        expected_ = "a list of lists of numbers, with a row for each state,";
        DensityFields::Array& array = density.arrays[key_];
        ParseArray(field.value(), 0, array);
        if (array.values.size() !=
            std::reduce(array.shape.begin(), array.shape.end(), size_t{1}, std::multiplies()))
          Fail(fmt::format("{} mixes numbers and lists", Quote(key_)));
      }
    }
  }

  void ParseArray(json::value list, size_t depth, DensityFields::Array& array) {
    constexpr size_t kMaxDepth = 2;
    size_t length = 0;
    const bool is_first = array.shape.size() == depth;
    if (is_first) array.shape.push_back(0);
    for (json::value item : list.get_array()) {
      if (item.type() == json::json_type::array && depth < kMaxDepth) {
        ParseArray(item, depth + 1, array);
      } else {
        array.values.push_back(item.get_double());
      }
      ++length;
    }
    if (std::exchange(array.shape[depth], length) != length && !is_first)
      Fail(fmt::format("the rows of {} differ in length", Quote(key_)));
  }

  Row ParseRow(json::value value) {
    Row row{.is_sparse = value.type() == json::json_type::object};
    if (row.is_sparse) {
      for (json::field field : value.get_object()) {
        row.names.push_back(field.unescaped_key().value());
        row.values.push_back(ParseProbability(field.value()));
      }
    } else {
      for (json::value item : value.get_array()) row.values.push_back(ParseProbability(item));
    }
    return row;
  }

  double ParseProbability(json::value value) {
    const double probability = value.get_double();
    if (probability >= 0) return probability;
    Fail(fmt::format("'{}' holds {}; give plain probabilities, not negative numbers or logarithms",
                     key_, probability));
  }

  Alphabet ParseAlphabet(json::value value) {
    Alphabet alphabet;
    if (value.type() == json::json_type::number) {
      const uint64_t count = value.get_uint64();
      RequireWithinLimit(count, key_,
                         key_ == "states"    ? kMaxStates
                         : key_ == "columns" ? kMaxColumns
                                             : kMaxSymbols);
      RequireBacked(count, key_, text_.size());
      alphabet = Alphabet::Numbers(count);
    } else {
      for (json::value name : value.get_array()) AddName(ParseName(name), alphabet);
    }
    if (alphabet.size() == 0) Fail(fmt::format("'{}' is empty", key_));
    return alphabet;
  }

  // The faces of a die are named 1 to 6, and few people would put them in quotes.
  static std::string ParseName(json::value name) {
    if (name.type() == json::json_type::number) return std::to_string(name.get_int64().value());
    return std::string(name.get_string().value());
  }

  [[noreturn]] void RefuseName(const std::string& name, std::string_view reason) {
    Fail(fmt::format("the name {} in '{}' {}", Quote(name), key_, reason));
  }

  void CheckName(const std::string& name) {
    if (name.empty()) RefuseName(name, "is empty");
    if (name.size() > kMaxNameBytes) RefuseName(name, "is too long");
    if ((key_ == "states" || key_ == "labels") && name.find_first_of(kWhitespace) != name.npos)
      RefuseName(name, "holds white space");
    if (name.find('\n') != name.npos) RefuseName(name, "holds a line break");
  }

  void AddName(const std::string& name, Alphabet& alphabet) {
    CheckName(name);
    if (alphabet.Find(name) != Alphabet::kAbsent) {
      RefuseName(name, key_ == "states" ? "appears twice; states may share a name in 'labels'"
                                        : "appears twice");
    }
    alphabet.Add(name);
  }

  std::string Describe(const simdjson::simdjson_error& error) const {
    switch (error.error()) {
      case simdjson::INCORRECT_TYPE:
      case simdjson::NUMBER_ERROR:
        return fmt::format("{} must be {} in strict JSON (0.5, not .5; no trailing comma)",
                           Quote(key_), expected_);
      case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      case simdjson::UNCLOSED_STRING:
        return "truncated, or not valid JSON: a quote or bracket is not closed at the end";
      case simdjson::TAPE_ERROR:
        return "not valid JSON: a comma, quote or bracket is missing or out of place";
      default:
        return fmt::format("not valid JSON: {}", error.what());
    }
  }

  // The text from the parser's place on, which is empty at the end.
  std::string_view Rest() {
    const char* place = nullptr;
    if (!started_ || document_.current_location().get(place) != simdjson::SUCCESS) return {};
    return std::string_view(text_).substr(place - text_.data());
  }

  [[noreturn]] void Fail(const std::string& cause) {
    const std::string_view rest = Rest();
    throw FormatError(
        cause, rest.empty() ? 0 : 1 + std::count<const char*>(text_.data(), rest.data(), '\n'));
  }

  simdjson::padded_string text_;
  json::parser parser_;
  json::document document_;
  bool started_ = false;
  std::set<std::string> keys_;
  std::string key_;
  std::string_view expected_;
};

// Empties `row`, so that a large model is not held twice.
Distribution Resolve(Row& row, std::string_view key, const Alphabet& outcomes,
                     std::string_view kind) {
  const Row taken = std::exchange(row, {});
  if (!taken.is_sparse) return taken.values;
  std::vector<Distribution::Entry> entries(taken.values.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i] = {outcomes.Find(taken.names[i]), taken.values[i]};
    if (entries[i].index != Alphabet::kAbsent) continue;
    throw FormatError(
        fmt::format("'{}' names {}, which is not among the {}", key, Quote(taken.names[i]), kind));
  }
  std::ranges::sort(entries, {}, &Distribution::Entry::index);
  const auto twin = std::ranges::adjacent_find(entries, {}, &Distribution::Entry::index);
  if (twin != entries.end()) {
    throw FormatError(
        fmt::format("a row of '{}' names {} twice", key, Quote(outcomes[twin->index])));
  }
  return Distribution::Sparse(outcomes.size(), std::move(entries));
}

size_t CountSymbols(const std::vector<Row>& emission) {
  const auto list = std::ranges::find(emission, false, &Row::is_sparse);
  if (list != emission.end()) return list->values.size();
  if (emission.empty()) return 0;
  throw FormatError("sparse 'emission' rows need the key 'symbols': their names, or their number");
}

}  // namespace

void RequireJsonOpening(std::string_view head) {
  head = Trimmed(head);
  if (!head.empty() && head[0] != '{') throw FormatError("not a JSON model, which begins with '{'");
}

HmmParameters ParseHmmJson(std::string_view text) {
  if (Trimmed(text).empty()) throw FormatError("empty, not a JSON model");
  RequireJsonOpening(text);
  RequireUtf8Text(text);
  ModelParser parser(text);
  Fields fields = parser.Parse();

  HmmParameters model{.states = std::move(fields.states), .symbols = std::move(fields.symbols)};
  if (model.states.size() == 0) {
    model.states = Alphabet::Numbers(fields.start.is_sparse ? fields.transition.size()
                                                            : fields.start.values.size());
  }
  model.labels = std::move(fields.labels);
  model.provenance = std::move(fields.provenance);
  if (fields.density) {
    if (model.symbols.size() > 0) throw FormatError("a model of measurements has no 'symbols'");
    model.density = std::move(*fields.density).Resolve(model.states);
  }
  if (model.symbols.size() == 0) model.symbols = Alphabet::Numbers(CountSymbols(fields.emission));
  model.start = Resolve(fields.start, "start", model.states, "states");
  for (Row& row : fields.transition) {
    model.transition.push_back(Resolve(row, "transition", model.states, "states"));
  }
  for (Row& row : fields.emission) {
    model.emission.push_back(Resolve(row, "emission", model.symbols, "symbols"));
  }
  CheckAndNormalise(model);
  return model;
}

}  // namespace latent::formats
