#include "lib/fasttext/files/mistake_rows.h"

#include "lib/fasttext/files/prediction_fields.h"

namespace latent::fasttext {

void WriteMistakes(const Evaluation& evaluation, data::FileFormat format,
                   const formats::ByteSink& sink) {
  using data::TextField;
  constexpr auto kReal = data::OutputField::Type::kReal;
  const data::RecordWriter writer(format, nullptr,
                                  {.fields = {{"file"},
                                              {"id"},
                                              {"label"},
                                              {"label_score", kReal},
                                              {"predicted"},
                                              {"score", kReal},
                                              {"text"}}});
  sink(writer.Header());
  data::FieldValues values;
  data::RecordBatch row;
  evaluation.mistakes().ForEach([&](const Mistake& mistake, std::string_view text) {
    const auto& [file, id, id_is_number, number] = mistake.origin;
    values.Clear();
    values.fields = {TextField(*file), id_is_number ? data::NumberField(id) : TextField(id),
                     TextField(mistake.gold),
                     data::NumberField(SpellScore(
                         values, {0, static_cast<float>(std::log(mistake.gold_probability))}))};
    AddTopPrediction(values, evaluation.names(), {.has_text = true, .ranked = {&mistake.top, 1}});
    values.fields.push_back(TextField(text));
    row.Clear();
    writer.Append(row, {}, values.fields);
    sink(row.bytes);
  });
}

}  // namespace latent::fasttext
