#include "lib/lda/files/corpus_partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "lib/data/data_error.h"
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

// Reads this rank's part of a file that several ranks share.
NamedCorpus ReadPartOf(size_t file, const MatrixFiles& files, parallel::Ranks& ranks,
                       Access access) {
  const auto first_rank_of = [&](size_t i) {
    return simd::DivideUp(i * ranks.size(), files.paths.size());
  };
  MatrixReader matrix = files.open(files.paths[file]);
  matrix.KeepShard({static_cast<uint32_t>(ranks.rank() - first_rank_of(file)),
                    static_cast<uint32_t>(first_rank_of(file + 1) - first_rank_of(file))},
                   access);
  std::optional<Corpus> corpus;
  try {
    corpus = files.read(matrix);
  } catch (const StrayEntry&) {
    // The file only seemed to be in order, so all ranks start again.
  }
  if (ranks.SumOf(corpus ? 0 : 1) > 0) return ReadPartOf(file, files, ranks, Access::kScan);
  std::vector<double> entries(files.paths.size());
  entries[file] = static_cast<double>(matrix.entries_seen());
  ranks.Sum(entries);
  if (entries[file] != static_cast<double>(matrix.header().entries)) {
    throw data::DataError(matrix.name(),
                          fmt::format("it has {:.0f} entries, but its size line says {}",
                                      entries[file], matrix.header().entries));
  }
  return {*std::move(corpus), {}, matrix.header()};
}

// `all` is in order of files. Returns the terms of the widest.
uint32_t CompareFiles(const std::vector<HeaderSummary>& all, const MatrixFiles& files) {
  const auto name = [&](const HeaderSummary& summary) { return files.paths[summary.file]; };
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
  if (fewest.terms == most.terms || files.may_differ_in_width) return most.terms;
  throw data::DataError(
      name(fewest),
      fmt::format("it has {} terms, but {} has {}", fewest.terms, name(most), most.terms),
      "if they share a dictionary, give it with --vocab");
}

}  // namespace

NamedCorpus ReadPartition(const MatrixFiles& files, parallel::Ranks& ranks) {
  const size_t count = files.paths.size();
  const bool shares_file = count < static_cast<size_t>(ranks.size());
  const uint32_t first = ranks.rank() * count / ranks.size();
  const uint32_t end = shares_file ? first + 1 : (ranks.rank() + 1) * count / ranks.size();
  const auto read = [&](size_t file) -> NamedCorpus {
    if (shares_file) return ReadPartOf(file, files, ranks, Access::kSeekIfInOrder);
    MatrixReader matrix = files.open(files.paths[file]);
    return {files.read(matrix), {}, matrix.header()};
  };
  NamedCorpus partition = read(first);
  std::vector<HeaderSummary> summaries = {
      {first, partition.corpus.terms(), partition.header.words_checksum}};
  for (uint32_t file = first + 1; file < end; ++file) {
    const NamedCorpus more = read(file);
    summaries.push_back({file, more.corpus.terms(), more.header.words_checksum});
    partition.corpus.Widen(more.corpus.terms());
    more.corpus.ForEach([&](const Document& document) { partition.corpus.Append(document); });
  }
  partition.corpus.Widen(CompareFiles(ranks.Join<HeaderSummary>(summaries), files));
  if (ranks.SumOf(static_cast<double>(partition.corpus.documents())) == 0) {
    throw data::NoDataIn(io::DisplayName(files.paths[first]), "no document has any words");
  }
  return partition;
}

}  // namespace latent::lda
