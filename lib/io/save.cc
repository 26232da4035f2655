#include "lib/io/save.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <tuple>

#include "lib/io/input.h"
#include "lib/io/output.h"

namespace latent::io {
namespace {

using Writer = std::function<void(const formats::ByteSink&)>;

bool IsEmptyFile(const std::string& path) {
  struct stat status {};
  return path != kStandardStream && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         status.st_size == 0;
}

void Fill(Descriptor& file, ChangeGuard& guard, const Writer& write) {
  constexpr size_t kBatchSize = 4 << 20;
  const std::optional<Compression> compression = CompressionForName(file.name());
  std::string batch;
  const auto store = [&] {
    guard.Check();
    if (compression) batch = Compress(*compression, batch);
    file.Write(batch);
    batch.clear();
  };
  write([&](std::string_view bytes) {
    while (!bytes.empty()) {
      if (batch.size() == kBatchSize) store();
      const std::string_view piece = bytes.substr(0, kBatchSize - batch.size());
      batch += piece;
      bytes.remove_prefix(piece.size());
    }
  });
  store();
  if (fsync(file.fd()) != 0 && errno != EINVAL) throw IoError::FromErrno(file.name(), "write");
}

}  // namespace

void Save(const std::string& path, Context& context, const Writer& write) {
  context.guard.Check();  // A mapped file that has been cut short must not be read.
  if (!IsEmptyFile(path)) {
    Output output(path, context);
    write(output.sink());
    return output.Commit();
  }
  Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC), path, "write");
  try {
    Fill(file, context.guard, write);
  } catch (...) {
    std::ignore = ftruncate(file.fd(), 0);
    throw;
  }
}

}  // namespace latent::io
