#include "lib/hmm/files/sequence_folder.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "formats/file_name.h"
#include "formats/text.h"
#include "lib/data/data_error.h"

namespace latent::hmm {

SequenceFolder::SequenceFolder(const std::string& folder,
                               std::function<void(const std::string&)> claim, io::Context& context)
    : path_(folder), folder_(folder), claim_(std::move(claim)), context_(context) {}

void SequenceFolder::Open(const formats::SequenceName& name) {
  constexpr size_t kMaxFiles = 50'000;
  FinishLast();
  if (files_.size() == kMaxFiles) {
    throw data::DataError(path_,
                          fmt::format("more sequences than the limit of {} files", kMaxFiles),
                          "write one file, with --names");
  }
  if (!names_.insert(name.Text()).second) {
    throw data::DataError(path_, "two sequences are called " + formats::Quote(name.Text()),
                          "give each chunk file its own folder, or write one file with --names");
  }
  const formats::SequenceName safe{formats::SafeFileName(name.stem, files_.size() + 1), name.line};
  const std::string path = std::filesystem::path(path_) / safe.Text();
  if (std::filesystem::is_symlink(path))
    throw data::DataError(path, "is a link, which may lead out of the folder");
  io::RequireRegularOrAbsent(path);
  claim_(path);
  files_.emplace_back(path, context_, io::CompressionForName(path),
                      io::PendingFile::Draft{.is_named = files_.size() >= io::MaxUnnamedDrafts()});
}

void SequenceFolder::FinishLast() {
  if (drafts_.size() < files_.size()) files_.back().Finish(drafts_);
}

void SequenceFolder::Commit() {
  FinishLast();
  io::PendingFile::Publish(drafts_);
  folder_.Keep();
}

}  // namespace latent::hmm
