// Reads examples for training and testing from any records, and gives them as fastText's lines.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "lib/data/observer.h"
#include "lib/data/record_reader.h"
#include "lib/fasttext/label_names.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {

struct ExampleInputs {
  data::RecordInputs records{.paths = {""}};  // One file, or a folder of files of examples.
  std::string label_field;                    // Holds a label or a list of them.
  std::string label_prefix;                   // If empty, the model's, or else the default.

  std::string name() const { return io::DisplayName(records.paths.front()); }
};

// What the examples must be like.
struct ExampleRules {
  std::string label_prefix;
  // Without checks, lines are taken as fastText takes them. With them, blank lines are dropped, and
  // a record without a label is bad, as is a label that has run into what follows it.
  bool checked = true;
  bool has_labels = true;             // Not so for word vectors.
  bool allows_negatives = false;      // An empty list of labels gives a line without any.
  const LabelIndex* known = nullptr;  // A model's labels are sound, whatever they look like.
};

struct Examples {
  data::RecordBlock block;
  std::string lines;
  data::ErrorCounter errors;
  std::map<std::string, uint64_t> spellings;  // Each name in a label field, and its first line.
};

// The stages that fill Examples, to which a pipeline adds its own.
using ExampleSource = parallel::Stages<Examples>;

class ExampleReader {
 public:
  // `request` gives the size of blocks.
  ExampleReader(const ExampleInputs& inputs, ExampleRules rules, data::RecordRequest request,
                int workers);

  ExampleSource source();

  // Warns of the skipped records or throws, and returns their number.
  uint64_t Conclude(data::Observer& observer) const;

 private:
  void Convert(Examples& examples, data::RecordParser& parser) const;
  void AppendLine(std::string& lines, std::string_view text) const;
  void AppendFields(Examples& examples, const data::Record& record) const;
  void CheckLabel(std::string_view label) const;
  void Merge(const Examples& examples);

  ExampleRules rules_;
  data::RecordReader reader_;
  std::vector<data::RecordParser> parsers_;
  data::ErrorCounter errors_;
  std::map<std::string, std::string> spellings_;  // The name that each label was first given as.
};

}  // namespace latent::fasttext
