#include "lib/lda/checkpoint_file.h"

#include <fmt/format.h>

#include <filesystem>

#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/io/output.h"

namespace latent::lda {
namespace {

uint32_t ChecksumOf(const data::Corpus& corpus) {
  uint32_t checksum = 0;
  corpus.ForEach([&](const data::Document& document) {
    checksum = formats::Checksum(formats::AsBytes(document.terms), checksum);
  });
  return checksum;
}

}  // namespace

CheckpointFile::CheckpointFile(const TrainOptions& options, const data::Corpus& corpus,
                               std::span<const float> start, parallel::Ranks& ranks)
    : options_(options), ranks_(ranks) {
  if (options.checkpoint.empty()) return;
  const std::vector<double> documents = ranks.EachOf(static_cast<double>(corpus.documents()));
  const std::vector<double> checksums = ranks.EachOf(ChecksumOf(corpus));
  run_ = fmt::format("{} documents={:.0f} corpus={:.0f} start={}", Fingerprint(options),
                     fmt::join(documents, ","), fmt::join(checksums, ","),
                     formats::Checksum(formats::AsBytes(start)));
}

void CheckpointFile::Resume(
    const formats::LdaCheckpoint::Sizes& sizes,
    const std::function<void(const formats::LdaCheckpoint&)>& restore) const {
  if (options_.checkpoint.empty()) return;
  const bool exists = std::filesystem::exists(options_.checkpoint);
  if (ranks_.SumOf(exists ? 1 : 0) == 0) return;
  if (!exists) {
    throw data::DataError(options_.checkpoint,
                          "only some ranks can see it; keep it on a shared file system");
  }
  const io::MappedFile file = data::OpenBinary(options_.checkpoint, formats::kLdaCheckpoint);
  data::InFile(file.name(),
               [&] { restore(formats::ParseLdaCheckpoint(file.bytes(), run_, sizes)); });
}

bool CheckpointFile::IsDue() const {
  if (options_.checkpoint.empty()) return false;
  const std::chrono::duration<double> unsaved = Clock::now() - last_written_;
  return ranks_.SumOf(unsaved.count() >= options_.checkpoint_seconds ? 1 : 0) > 0;
}

void CheckpointFile::Write(formats::LdaCheckpoint checkpoint) {
  if (ranks_.is_first()) {
    checkpoint.run = run_;
    io::Output output(options_.checkpoint);
    formats::WriteLdaCheckpoint(checkpoint, output.sink());
    output.Commit();
  }
  ranks_.SumOf(0);  // So that no rank's clock counts the time of writing.
  last_written_ = Clock::now();
}

}  // namespace latent::lda
