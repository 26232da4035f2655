#include "lib/lda/corpus_share.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "lib/data/data_error.h"
#include "lib/data/read_corpus.h"

namespace latent::lda {
namespace {

using Access = data::MatrixReader::Access;

class ShareReader {
 public:
  ShareReader(const CorpusFiles& files, const FileChecks& checks, const Workers& workers)
      : files_(files),
        checks_(checks),
        workers_(workers),
        ranks_(workers.ranks),
        terms_(files.matrices.size()),
        dictionaries_(files.matrices.size()) {}

  CorpusShare Read() && {
    const size_t files = files_.matrices.size();
    const size_t ranks = ranks_.size();
    const size_t first = ranks_.rank() * files / ranks;
    if (files < ranks) {
      ReadPartOf(first);
    } else {
      for (size_t i = first; i < (ranks_.rank() + 1) * files / ranks; ++i) {
        data::MatrixReader matrix = Open(i, true);
        Add(matrix);
      }
    }
    CompareFiles();
    if (ranks_.SumOf(static_cast<double>(share_->corpus.documents())) == 0) {
      throw data::DataError(name_, data::kNoEntries);
    }
    return std::move(*share_);
  }

 private:
  // One rank speaks for each file.
  data::MatrixReader Open(size_t file, bool speaks) {
    data::MatrixReader matrix(files_.matrices[file], files_.transpose);
    checks_.before_reading(matrix);
    name_ = matrix.name();
    const auto checksum = matrix.header().words_checksum;
    seen_[file] = {1.0 * matrix.terms(), checksum ? *checksum + 1.0 : 0};
    if (speaks) std::tie(terms_[file], dictionaries_[file]) = seen_[file];
    return matrix;
  }

  void Add(data::MatrixReader& matrix) {
    data::Corpus corpus = data::ReadAnyCorpus(matrix, workers_.pool, workers_.observer);
    checks_.after_reading(corpus, matrix.name());
    if (!share_) {
      share_.emplace(CorpusShare{std::move(corpus), matrix.header()});
      return;
    }
    share_->corpus.Widen(corpus.terms());
    corpus.ForEach([&](const data::Document& document) { share_->corpus.Append(document); });
  }

  void ReadPartOf(size_t file) {
    const size_t files = files_.matrices.size();
    const auto first_rank_of = [&](size_t i) { return (i * ranks_.size() + files - 1) / files; };
    const data::Shard shard{static_cast<uint32_t>(ranks_.rank() - first_rank_of(file)),
                            static_cast<uint32_t>(first_rank_of(file + 1) - first_rank_of(file))};
    std::vector<double> entries(files);
    for (const Access access : {Access::kSeekIfInOrder, Access::kScan}) {
      data::MatrixReader matrix = Open(file, shard.index == 0);
      matrix.KeepShard(shard, access);
      share_.reset();
      try {
        Add(matrix);
      } catch (const data::StrayEntry&) {
        // The file only seemed to be in order, so all ranks start again.
      }
      if (ranks_.SumOf(share_ ? 0 : 1) > 0) continue;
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
    ranks_.Sum(terms_);
    ranks_.Sum(dictionaries_);
    const std::vector<std::string>& names = files_.matrices;
    for (const auto& [file, header] : seen_) {
      if (header == std::pair(terms_[file], dictionaries_[file])) continue;
      throw data::DataError(names[file], "the ranks see different files under this name");
    }
    const size_t known = std::ranges::max_element(dictionaries_) - dictionaries_.begin();
    for (size_t i = 0; i < names.size(); ++i) {
      if (dictionaries_[i] == 0 || dictionaries_[i] == dictionaries_[known]) continue;
      throw data::DataError(
          names[i],
          fmt::format("it has another dictionary than {}; make them with one", names[known]));
    }
    const auto [fewest, most] = std::minmax_element(terms_.begin(), terms_.end());
    if (*fewest != *most) {
      workers_.observer.Warn(fmt::format(
          "{} has {:.0f} terms, but {} has {:.0f}; do they share one "
          "dictionary?",
          names[fewest - terms_.begin()], *fewest, names[most - terms_.begin()], *most));
    }
    share_->corpus.Widen(static_cast<uint32_t>(*most));
  }

  const CorpusFiles& files_;
  const FileChecks& checks_;
  const Workers& workers_;
  parallel::Ranks& ranks_;
  std::optional<CorpusShare> share_;
  std::string name_;
  std::map<size_t, std::pair<double, double>> seen_;  // The next two, of the files opened here.
  std::vector<double> terms_;                         // Of each file.
  std::vector<double>
      dictionaries_;  // Likewise: one more than the checksum, or 0 if there is none.
};

}  // namespace

CorpusShare ReadShare(const CorpusFiles& files, const FileChecks& checks, const Workers& workers) {
  return ShareReader(files, checks, workers).Read();
}

}  // namespace latent::lda
