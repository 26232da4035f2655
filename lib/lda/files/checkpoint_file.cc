#include "lib/lda/files/checkpoint_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <numeric>
#include <vector>

#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/io/output.h"

namespace latent::lda {

void CheckpointFile::Resume(formats::LdaCheckpoint::Sizes sizes,
                            std::span<const float> initial_counts, const Restore& restore) {
  if (path_.empty()) return;
  const std::vector<double> documents =
      job_.ranks.EachOf(static_cast<double>(job_.corpus.documents()));
  uint32_t checksum = 0;
  job_.corpus.ForEach([&](const Document& document) {
    checksum = formats::Checksum(formats::AsBytes(document.terms), checksum);
  });
  const std::vector<double> checksums = job_.ranks.EachOf(checksum);
  run_ = fmt::format("{} documents={:.0f} corpus={:.0f} start={}", job_.fingerprint,
                     fmt::join(documents, ","), fmt::join(checksums, ","),
                     formats::Checksum(formats::AsBytes(initial_counts)));
  const bool exists = std::filesystem::exists(path_);
  if (job_.ranks.SumOf(exists ? 1 : 0) == 0) return;
  const size_t own = sizes.assignments;
  const std::vector<size_t> of_each_rank = job_.ranks.Join<size_t>({&own, 1});
  const size_t before = std::reduce(of_each_rank.begin(), of_each_rank.begin() + job_.ranks.rank());
  sizes.assignments = std::reduce(of_each_rank.begin(), of_each_rank.end());
  sizes.ranks = job_.ranks.size();
  if (!exists) {
    throw data::DataError(path_, "only some ranks can see it; keep it on a shared file system");
  }
  const io::MappedFile file = data::OpenBinary(path_, context_, formats::kLdaCheckpoint);
  data::InFile(file.name(), [&] {
    formats::LdaCheckpoint saved = formats::ParseLdaCheckpoint(file.bytes(), run_, sizes);
    saved.assignments = saved.assignments.subspan(before, own);
    if (!saved.orders.empty()) saved.orders = saved.orders.subspan(job_.ranks.rank(), 1);
    restore(saved);
    const char* step = job_.options.algorithm == Algorithm::kGibbs ? "sweep" : "update";
    job_.observer.Note(
        fmt::format("resuming from {} after {} {}", path_, step, saved.head.updates));
  });
}

bool CheckpointFile::IsDue() const {
  if (path_.empty()) return false;
  const std::chrono::duration<double> unsaved = Clock::now() - last_written_;
  return job_.ranks.SumOf(unsaved.count() >= seconds_between_ ? 1 : 0) > 0;
}

void CheckpointFile::Write(const formats::LdaCheckpoint& state) {
  formats::LdaCheckpoint checkpoint = state;
  const std::vector orders = job_.ranks.Join(state.orders, parallel::Ranks::Audience::kFirst);
  checkpoint.orders = orders;
  std::vector<uint16_t> joined;
  if (job_.ranks.size() > 1)
    checkpoint.assignments = joined =
        job_.ranks.Join(state.assignments, parallel::Ranks::Audience::kFirst);
  if (job_.ranks.is_first()) {
    checkpoint.run = run_;
    io::Output output(path_, context_);
    formats::WriteLdaCheckpoint(checkpoint, output.sink());
    output.Commit();
  }
  job_.ranks.SumOf(0);  // So that no rank's clock counts the time of writing.
  last_written_ = Clock::now();
}

}  // namespace latent::lda
