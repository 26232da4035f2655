#include "formats/fasttext/fasttext_checkpoint.h"

#include <array>

#include "formats/container.h"
#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 1;

}  // namespace

void WriteFastTextCheckpoint(const FastTextCheckpoint& checkpoint, const ByteSink& sink) {
  const std::array sections = {
      Section{"HEAD", AsBytes(std::span(&checkpoint.head, 1))}, Section{"RUNS", checkpoint.run},
      Section{"INPT", AsBytes(checkpoint.input)}, Section{"OUTP", AsBytes(checkpoint.output)}};
  WriteContainer(kFastTextCheckpoint, kVersion, sections, sink);
}

FastTextCheckpoint ParseFastTextCheckpointHead(std::string_view bytes) {
  const Container file(bytes, kFastTextCheckpoint, kVersion);
  return {file.RequireArray<FastTextCheckpoint::Head>("HEAD", 1).front(), file.Require("RUNS")};
}

FastTextCheckpoint ParseFastTextCheckpoint(std::string_view bytes, const FastTextCheckpoint& like) {
  const Container file(bytes, kFastTextCheckpoint, kVersion);
  if (file.Require("RUNS") != like.run) {
    throw FormatError(
        "a checkpoint of other examples or other options; "
        "repeat the command that wrote it, or delete it to start afresh");
  }
  return {file.RequireArray<FastTextCheckpoint::Head>("HEAD", 1).front(), like.run,
          file.RequireArray<float>("INPT", like.input.size()),
          file.RequireArray<float>("OUTP", like.output.size())};
}

}  // namespace latent::formats
