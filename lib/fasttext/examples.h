// Examples for training and testing, as blocks of fastText's lines, wherever they come from.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/label_names.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {

// What the examples must be like.
struct ExampleRules {
  std::string label_prefix;
  // Without checks, lines are taken as fastText takes them. With them, blank lines are dropped, and
  // a record without a label is bad, as is a label that has run into what follows it.
  bool checked = true;
  bool allows_negatives = true;  // An empty list of labels gives a line without any.
  bool needs_origins = false;
  const LabelIndex* known = nullptr;  // A model's labels are sound, whatever they look like.
};

// Where a user can find an example.
struct ExampleOrigin {
  std::shared_ptr<const std::string> file;
  std::string id;  // As a record's.
  bool id_is_number = false;
  uint64_t number = 0;  // Among examples that have been split.
};

struct ExampleBlock {
  static constexpr size_t kBytes = 64 << 10;

  // Adds a line, without the words of the text that would pass for labels. Throws a FormatError.
  void Append(std::span<const std::string_view> labels, std::string_view text,
              const ExampleRules& rules);

  std::string lines;
  std::set<std::string> spellings;     // The labels as Append was given them, but for the prefix.
  std::vector<ExampleOrigin> origins;  // One for each line, if the rules ask for them.
  std::optional<double> fraction;      // Of the source, up to the end of this block.
};

struct ExampleSource {
  using Work = std::function<void(size_t slot, const ExampleBlock& block, int worker)>;
  using Write = std::function<void(size_t slot, const ExampleBlock& block)>;

  // A pipeline over the blocks: work(job, block, worker) in parallel, write(job, block) in order.
  template <class Job>
  void Read(parallel::ThreadPool& pool, const auto& work, const auto& write) const {
    std::vector<Job> jobs(parallel::PipelineDepth(pool));
    run(
        pool,
        [&](size_t slot, const ExampleBlock& block, int worker) {
          work(jobs[slot], block, worker);
        },
        [&](size_t slot, const ExampleBlock& block) { write(jobs[slot], block); });
  }

  std::string name;  // For messages.
  std::function<void(parallel::ThreadPool&, const Work&, const Write&)> run;
};

// `append` adds each of `count` items to a block in turn. Its errors get the item's number, from 1.
ExampleSource ExamplesInMemory(const std::string& name, size_t count,
                               const std::function<void(size_t item, ExampleBlock& block)>& append);

}  // namespace latent::fasttext
