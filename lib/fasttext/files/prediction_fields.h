// Predictions as the fields of a record.
#pragma once

#include <span>
#include <string>

#include "lib/data/record_writer.h"
#include "lib/fasttext/filter/cascade.h"

namespace latent::fasttext {

// The digits live in `values`.
inline std::string_view SpellScore(data::FieldValues& values, const Prediction& prediction) {
  AppendProbability(values.digits.emplace_back(), prediction);
  return values.digits.back();
}

// Adds two fields, the label and its score. They are null if there is no label.
inline void AddTopPrediction(data::FieldValues& values, const LabelNames& names,
                             const Finding& finding) {
  if (!finding.is_labelled()) {
    values.fields.insert(values.fields.end(), 2, {data::Field::Type::kNull});
    return;
  }
  values.fields.push_back(data::TextField(names.Short(finding.ranked.front().label)));
  values.fields.push_back(data::NumberField(SpellScore(values, finding.ranked.front())));
}

inline data::OutputField ListOfPredictions(const std::string& name, const std::string& score_name) {
  using enum data::OutputField::Type;
  return {name, kList, {{"label", kString}, {score_name, kReal}}};
}

// Adds the value of such a list.
inline void AddPredictions(data::FieldValues& values, const LabelNames& names,
                           std::span<const Prediction> predictions) {
  data::Field& list = values.fields.emplace_back(data::Field{data::Field::Type::kArray});
  for (const Prediction& prediction : predictions)
    list.items.insert(list.items.end(),
                      {names.Short(prediction.label), SpellScore(values, prediction)});
}

}  // namespace latent::fasttext
