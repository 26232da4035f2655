#include "lib/lda/files/corpus_partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/lda/files/read_corpus.h"
#include "lib/simd/rounding.h"

namespace latent::lda {
namespace {

using Access = MatrixReader::Access;

// What the ranks compare of a matrix's header.
struct HeaderSummary {
  uint32_t file;
  uint32_t terms;
  std::optional<uint32_t> words_checksum;

  bool operator==(const HeaderSummary&) const = default;
};

class PartitionReader {
 public:
  PartitionReader(const CorpusFiles& files, const FileChecks& checks, const Workers& workers,
                  std::optional<data::LineReader> peeked)
      : files_(files),
        checks_(checks),
        workers_(workers),
        ranks_(workers.ranks),
        peeked_(std::move(peeked)) {}

  CorpusPartition Read() && {
    const size_t files = files_.inputs.paths.size();
    const size_t ranks = ranks_.size();
    const size_t first = ranks_.rank() * files / ranks;
    if (files < ranks) {
      ReadPartOf(first);
    } else {
      for (size_t i = first; i < (ranks_.rank() + 1) * files / ranks; ++i) {
        MatrixReader matrix = Open(i);
        Add(matrix);
      }
    }
    CompareFiles();
    if (ranks_.SumOf(static_cast<double>(partition_->corpus.documents())) == 0) {
      throw data::DataError(name_, "no document has any words");
    }
    return std::move(*partition_);
  }

 private:
  MatrixReader Open(uint32_t file) {
    const std::string& path = files_.inputs.paths[file];
    MatrixReader matrix =
        peeked_ ? MatrixReader(path, *std::exchange(peeked_, std::nullopt), files_.transpose)
                : MatrixReader(path, files_.transpose);
    checks_.before_reading(matrix);
    name_ = matrix.name();
    summaries_.push_back({file, matrix.terms(), matrix.header().words_checksum});
    return matrix;
  }

  void Add(MatrixReader& matrix) {
    Corpus corpus = ReadCorpus(matrix, workers_.pool, workers_.observer);
    checks_.after_reading(corpus, matrix.name());
    if (!partition_) {
      partition_.emplace(CorpusPartition{std::move(corpus), matrix.header()});
      return;
    }
    partition_->corpus.Widen(corpus.terms());
    corpus.ForEach([&](const Document& document) { partition_->corpus.Append(document); });
  }

  void ReadPartOf(size_t file) {
    const size_t files = files_.inputs.paths.size();
    const auto first_rank_of = [&](size_t i) { return simd::DivideUp(i * ranks_.size(), files); };
    const data::Shard shard{static_cast<uint32_t>(ranks_.rank() - first_rank_of(file)),
                            static_cast<uint32_t>(first_rank_of(file + 1) - first_rank_of(file))};
    std::vector<double> entries(files);
    for (const Access access : {Access::kSeekIfInOrder, Access::kScan}) {
      MatrixReader matrix = Open(file);
      matrix.KeepShard(shard, access);
      partition_.reset();
      try {
        Add(matrix);
      } catch (const StrayEntry&) {
        // The file only seemed to be in order, so all ranks start again.
      }
      if (ranks_.SumOf(partition_ ? 0 : 1) > 0) continue;
      entries[file] = static_cast<double>(matrix.entries_seen());
      ranks_.Sum(entries);
      if (entries[file] != static_cast<double>(matrix.header().entries)) {
        throw data::DataError(name_, fmt::format("it has {:.0f} entries, but its size line says {}",
                                                 entries[file], matrix.header().entries));
      }
      return;
    }
  }

  void CompareFiles() {
    const std::vector<HeaderSummary> all =
        ranks_.Join<HeaderSummary>(summaries_);  // In order of files.
    const auto name = [&](const HeaderSummary& summary) {
      return files_.inputs.paths[summary.file];
    };
    const auto differ = [](const HeaderSummary& a, const HeaderSummary& b) {
      return a.file == b.file && a != b;
    };
    if (const auto odd = std::ranges::adjacent_find(all, differ); odd != all.end()) {
      throw data::DataError(name(*odd), "the ranks see different files under this name");
    }
    const HeaderSummary known = std::ranges::max(all, {}, &HeaderSummary::words_checksum);
    for (const HeaderSummary& summary : all) {
      if (!summary.words_checksum || summary.words_checksum == known.words_checksum) continue;
      throw data::DataError(
          name(summary),
          fmt::format("it has another dictionary than {}; make them with one", name(known)));
    }
    const auto [fewest, most] = std::ranges::minmax(all, {}, &HeaderSummary::terms);
    if (fewest.terms != most.terms && files_.vocabulary.empty()) {
      throw data::DataError(
          name(fewest),
          fmt::format(
              "it has {} terms, but {} has {}; if they share a dictionary, give it with --vocab",
              fewest.terms, name(most), most.terms));
    }
    partition_->corpus.Widen(most.terms);
  }

  const CorpusFiles& files_;
  const FileChecks& checks_;
  const Workers& workers_;
  parallel::Ranks& ranks_;
  std::optional<data::LineReader> peeked_;
  std::optional<CorpusPartition> partition_;
  std::string name_;
  std::vector<HeaderSummary> summaries_;  // One for each file that this rank opened.
};

}  // namespace

CorpusPartition ReadPartition(const CorpusFiles& files, const FileChecks& checks,
                              const Workers& workers, std::optional<data::LineReader> peeked) {
  return PartitionReader(files, checks, workers, std::move(peeked)).Read();
}

}  // namespace latent::lda
