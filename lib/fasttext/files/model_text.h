// Parts of a model as text, in the forms that fastText gives them.
#pragma once

#include "formats/bytes.h"
#include "lib/data/context.h"
#include "lib/fasttext/model.h"

namespace latent::fasttext {

// The .vec file: every word of the vocabulary with its vector.
void WriteWordVectors(const Model& model, data::Context& context, const formats::ByteSink& sink);

// The .output file: every target with its row of the output matrix.
void WriteOutputVectors(const Model& model, data::Context& context, const formats::ByteSink& sink);

// What fasttext dump prints. Unlike fastText, it also decodes a quantized matrix.
enum class ModelPart { kSettings, kVocabulary, kInput, kOutput };
void Dump(const Model& model, ModelPart part, const formats::ByteSink& sink);

}  // namespace latent::fasttext
