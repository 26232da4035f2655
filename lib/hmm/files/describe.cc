#include "lib/hmm/files/describe.h"

#include <string>

#include "formats/file_kind.h"
#include "formats/hmm/chromhmm_model.h"
#include "formats/hmm/mahout_model.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "formats/limits.h"
#include "lib/hmm/files/hmm_file.h"

namespace latent::hmm {
namespace {

using formats::Description;

Description OfChunks(io::Input& input) {
  const std::string head(input.Peek(formats::kChunkFile.magic.size() + sizeof(uint32_t)));
  formats::ChunkFileReader reader([&](std::span<char> buffer) { return input.ReadFull(buffer); });
  uint64_t sequences = 0;
  uint64_t values = 0;
  while (const formats::Chunk* chunk = reader.Next()) {
    sequences += std::ranges::count(chunk->block.pieces, true, &formats::Piece::begins);
    values += chunk->block.values.size();
  }
  Description about{"chunk-file"};
  about.AddNumber("format_version", formats::VersionAfter(formats::kChunkFile.magic, head));
  about.AddText("content",
                reader.content() == formats::ChunkContent::kDecoded ? "states" : "symbols");
  about.AddNumber("sequences", sequences);
  about.AddNumber("values", values);
  return about;
}

Description OfModel(const formats::HmmParameters& model) {
  Description about{"hmm"};
  about.AddText("checksum", formats::FileChecksum(model));
  about.AddNumber("states", model.states.size());
  if (!model.states.is_numbers()) about.AddNames("names", model.states.Names());
  if (model.density) {
    about.AddText("emission", formats::kDensityNames[static_cast<size_t>(model.density->type)]);
    about.AddNames("columns", model.density->columns.Names());
  } else {
    about.AddText("emission", "categorical");
    about.AddNumber("symbols", model.symbols.size());
  }
  if (model.provenance) about.history = {*model.provenance};
  return about;
}

bool LooksLikeJsonModel(std::string_view text) {
  return text.substr(0, 64).find('{') != text.npos && text.find("\"transition\"") != text.npos;
}

}  // namespace

std::optional<Description> Describe(io::Input& input) {
  if (input.StartsWith(formats::kChunkFile.magic)) return OfChunks(input);
  const std::string_view head = input.Peek(formats::kMaxTextFileBytes);
  if (LooksLikeJsonModel(head) || formats::LooksLikeMahoutModel(head) ||
      formats::LooksLikeChromHmmModel(head))
    return OfModel(ReadHmm(input));
  return std::nullopt;
}

}  // namespace latent::hmm
