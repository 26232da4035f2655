// The examples in files and folders: labelled lines, records, or texts that all have one label.
#pragma once

#include <string>
#include <vector>

#include "lib/data/context.h"
#include "lib/data/record.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/evaluate/evaluate.h"

namespace latent::fasttext {

struct ExampleInputs {
  // An input that is read as ft-predict reads it, and whose documents all get one label.
  struct Class {
    std::string label;
    std::string path;
  };

  data::RecordInputs records;  // Files of examples, or folders of such files.
  std::string label_field;     // Holds a label or a list of them.
  std::vector<Class> classes;
  Cleaning cleaning;  // For the text, and not for the labels.
};

// `request` gives the size of blocks. `skipped` gets the number of bad records that were left out.
ExampleSource ExamplesInFiles(const ExampleInputs& inputs, const ExampleRules& rules,
                              const data::RecordRequest& request, data::Context& context,
                              uint64_t* skipped = nullptr);

// Unless the evaluation is exact, the files must have a label of the model.
Evaluation EvaluateFiles(const Classifier& classifier, const ExampleInputs& inputs,
                         const Evaluation::Options& options, data::Context& context);

}  // namespace latent::fasttext
