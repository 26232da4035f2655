// The one writer: standard output, a device or FIFO, or a file that appears whole or not at all.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/io/codec.h"
#include "lib/io/context.h"
#include "lib/io/descriptor.h"
#include "lib/io/direct_writer.h"
#include "lib/io/pending_file.h"

namespace latent::io {

// Whether an output of this name is a file that takes its place whole, and not a stream.
bool IsReplacedWhole(const std::string& path);

// Open it before the work starts, so that a bad path fails at once. Without Commit, a file that
// was there before stays as it was. Every failure is an IoError that names the file.
class Output {
 public:
  // "-" is standard output. A name that ends in .gz, .bz2 or .zst is compressed.
  Output(const std::string& path, Context& context);
  // A file, which is compressed as it is told and whatever its name.
  Output(const std::string& path, Context& context, std::optional<Compression> compression,
         PendingFile::Draft draft);

  std::optional<Compression> compression() const { return compression_; }
  uint64_t stored_bytes() const { return stored_bytes_; }

  // Before the first Write, for a file of hundreds of megabytes: see DirectWriter.
  void BypassCache() {
    if (file_) direct_ = DirectWriter::For(file_->descriptor());
  }

  void Write(std::string_view bytes);

  // Write, in the shape that the writers in formats/ take.
  std::function<void(std::string_view)> sink() {
    return [this](std::string_view bytes) { Write(bytes); };
  }

  // Hands what has been written to a reader who may be waiting for it. Filters call this after
  // every batch; for a file that is not yet visible it does nothing.
  void Flush();

  // The other way to write, for a pipeline: workers Pack their batches, compressing them side by
  // side, and WritePacked hands each on at once. It does not mix with Write.
  void Pack(std::string& batch) const;
  void WritePacked(std::string_view batch);

  // Gives up the descriptor of a named draft until it is next needed.
  void Rest() { file_->Rest(); }

  void Commit();

  // The first half of CommitTogether: all that is likely to fail.
  void Finish(std::vector<PendingFile*>& drafts);

 private:
  Descriptor& descriptor() { return file_ ? file_->descriptor() : stream_; }
  void Emit(std::string_view bytes, bool last);
  void Store(std::string_view bytes);

  ChangeGuard* guard_;  // Checked before any bytes leave.
  std::unique_ptr<PendingFile> file_;
  std::unique_ptr<DirectWriter> direct_;
  Descriptor stream_;  // Used when there is no `file_`.
  std::optional<Compression> compression_;
  std::unique_ptr<Codec> compressor_;
  std::string buffer_;
  uint64_t stored_bytes_ = 0;
  size_t unsynced_bytes_ = 0;
};

// For files that belong together: each is an Output or a set of them, or an optional one. None
// takes its place until all are complete; see PendingFile::Publish.
template <class... Outputs>
void CommitTogether(Outputs&... outputs) {
  std::vector<PendingFile*> drafts;
  const auto finish = [&](auto& output) {
    if constexpr (requires { output.has_value(); }) {
      if (output) output->Finish(drafts);
    } else {
      output.Finish(drafts);
    }
  };
  (finish(outputs), ...);
  PendingFile::Publish(drafts);
}

}  // namespace latent::io
