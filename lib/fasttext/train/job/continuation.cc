#include "lib/fasttext/train/job/continuation.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/remedy.h"
#include "formats/text.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/input_rows.h"

namespace latent::fasttext {
namespace {

using Tokens = std::vector<formats::CountedToken>;

// The old tokens in their order, with the counts of both lists, and then the new ones.
Tokens Joined(const Tokens& old, const Tokens& recent) {
  Tokens all = old;
  TokenTable table(recent.size());
  for (const formats::CountedToken& token : recent) table.Add(token.text);
  std::vector<bool> is_old(recent.size());
  for (formats::CountedToken& token : all) {
    const uint32_t id = table.Find(token.text);
    if (id == TokenTable::kAbsent) continue;
    is_old[id] = true;
    token.count += recent[id].count;
  }
  for (size_t id = 0; id < recent.size(); ++id) {
    if (!is_old[id]) all.push_back(recent[id]);
  }
  return all;
}

}  // namespace

TrainOptions InheritOptions(const Model& base, TrainOptions options) {
  const formats::FastTextSettings& settings = base.parts().settings;
  options.model = settings.kind;
  if (options.is_supervised()) base.RequireClassifier();
  if (base.parts().kept_buckets) {
    throw data::DataError(base.name(), "a pruned model cannot be trained further",
                          "update the .bin that it was made from");
  }
  if (!options.is_supervised() && settings.loss == formats::Loss::kHierarchical)
    throw data::DataError(base.name(), "word vectors with -loss hs cannot be trained further");

  const auto inherit = [](std::string_view name, auto& option, auto setting, bool may_change) {
    if (!may_change && option.value_or(setting) != setting)
      throw formats::OptionError(fmt::format("an update cannot change -{}", name), "leave it out");
    option = option.value_or(setting);
  };
  // Without subwords, a classifier could learn nothing of a new label whose words were dropped.
  if (options.is_supervised() && settings.maxn == 0)
    options.min_count = options.min_count.value_or(1);
  inherit("loss", options.loss, settings.loss, /*may_change=*/false);
  inherit("t", options.t, settings.t, /*may_change=*/true);
  for (const IntegerOption& option : kIntegerOptions) {
    const std::string_view name = option.name;
    if (name == "epoch" || (name == "bucket" && !settings.has_buckets())) continue;
    inherit(name, options.*option.field, settings.*option.setting,
            name == "minCount" || name == "ws" || name == "neg" || name == "lrUpdateRate");
  }
  return options;
}

void AddVocabulary(Model& model, const Model& base) {
  const formats::FastTextModel& old = model.Keep(base).parts();
  formats::FastTextModel& parts = model.parts();
  parts.settings.bucket = old.settings.bucket;
  parts.training_tokens += old.training_tokens;
  parts.words = Joined(old.words, parts.words);
  parts.labels = Joined(old.labels, parts.labels);
  if (old.settings.loss == formats::Loss::kHierarchical) {
    if (parts.labels.size() > old.labels.size()) {
      throw data::DataError(base.name(),
                            "a model with -loss hs has no place in its tree for the new label " +
                                formats::Quote(parts.labels[old.labels.size()].text),
                            "train afresh on all the examples");
    }
    parts.labels = old.labels;  // Their counts give the tree.
  }
  for (Tokens* tokens : {&parts.words, &parts.labels})
    std::ranges::stable_sort(*tokens, std::greater(), &formats::CountedToken::count);
}

InheritedRows::InheritedRows(const formats::FastTextModel& base,
                             const formats::FastTextModel& model, const Features& features)
    : words_(base.words.size()),
      words_in_base_(model.words.size()),
      new_words_(model.words.size() - base.words.size()) {
  for (uint32_t word = 0; word < words_.size(); ++word) {
    words_[word] = features.Find(Token(base.words[word].text)).id;
    words_in_base_[words_[word]] = word;
  }
}

std::optional<uint32_t> InheritedRows::InBase(uint32_t row) const {
  return row < words_in_base_.size() ? words_in_base_[row] : row - new_words_;
}

void InheritRows(const Model& base, const TrainingJob& job, MutableRows input, MutableRows output,
                 parallel::ThreadPool& pool) {
  const formats::FastTextModel& old = base.parts();
  const size_t dim = old.settings.dim;
  const InheritedRows rows(old, job.model, job.features);
  // New labels need dimensions that the base may never have used, so the random start then stays.
  const bool keeps_noise = job.model.labels.size() > old.labels.size();
  const InputRows old_input(old.input);
  base.Populate();
  pool.ForRanges(old_input.rows(), 4096, [&](uint32_t row) {
    if (!keeps_noise) std::fill_n(input[rows[row]], dim, 0.0F);
    old_input.Add({&row, 1}, input[rows[row]]);
  });

  const InputRows old_output(old.output);
  for (uint32_t row = 0; row < old_output.rows(); ++row) {
    const uint32_t target = job.features.Find(Token(old.targets()[row].text)).id;
    old_output.Read(row, {output[target], dim});
  }
}

}  // namespace latent::fasttext
