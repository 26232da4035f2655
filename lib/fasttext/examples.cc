#include "lib/fasttext/examples.h"

#include "formats/fields.h"
#include "lib/data/data_error.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {
namespace {

// As pandas and Excel write it. NA and nan are left alone, being a region and a language.
bool IsMissingLabel(std::string_view name) {
  return name == "NaN" || name == "#N/A" || name == "<NA>";
}

}  // namespace

void ExampleBlock::Append(std::span<const std::string_view> labels, std::string_view text,
                          const ExampleRules& rules) {
  const std::string& prefix = rules.label_prefix;
  const size_t start = lines.size();
  for (std::string_view name : labels) {
    name = formats::Stripped(name);
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    if (name.empty() || (rules.checked && IsMissingLabel(name))) continue;
    spellings.emplace(name);
    lines.append(prefix).append(LabelToken(name)).push_back(' ');
  }
  if (rules.checked && lines.size() == start && !(labels.empty() && rules.allows_negatives)) {
    throw formats::FormatError("the record has no labels", 1,
                               labels.empty() ? "learn from such negative examples with -loss ova, "
                                                "or leave them out with --on-error skip"
                                              : "leave such records out with --on-error skip");
  }
  ForEachWord(text, [&](const Token& word) {
    if (!word.text.starts_with(prefix)) lines.append(word.text).push_back(' ');
  });
  lines += '\n';
}

ExampleSource ExamplesInMemory(const std::string& name, size_t count,
                               const std::function<void(size_t, ExampleBlock&)>& append) {
  const auto run = [=](parallel::ThreadPool& pool, const auto& work, const auto& write) {
    std::vector<ExampleBlock> blocks(parallel::PipelineDepth(pool));
    size_t next = 0;
    const auto read = [&](size_t slot) {
      ExampleBlock& block = blocks[slot] = {};
      if (next == count) return false;
      for (; next < count && block.lines.size() < ExampleBlock::kBytes; ++next)
        data::InFile(
            name, [&] { append(next, block); }, next + 1);
      block.fraction = 1.0 * next / count;
      return true;
    };
    parallel::RunSlots(pool,
                       {read, [&](size_t slot, int worker) { work(slot, blocks[slot], worker); },
                        [&](size_t slot) { write(slot, blocks[slot]); }});
  };
  return {name, run};
}

}  // namespace latent::fasttext
