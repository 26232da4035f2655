#include "lib/lda/text/text_blocks.h"

#include <vector>

#include "formats/bytes.h"

namespace latent::lda {

TextBlocks BlocksOf(std::span<const std::string_view> texts) {
  constexpr size_t kBlockBytes = 1 << 20;
  std::vector<size_t> starts;
  uint64_t bytes = 0;
  for (uint64_t i = 0, block_end = 0; i < texts.size(); bytes += texts[i++].size() + 1) {
    if (bytes < block_end) continue;
    starts.push_back(i);
    block_end = bytes + kBlockBytes;
  }
  starts.push_back(texts.size());
  return {starts.size() - 1, bytes,
          [texts, starts](size_t block, const TextBlocks::Visitor& visit) {
            for (size_t i = starts[block]; i < starts[block + 1]; ++i) visit(texts[i]);
          }};
}

TextBlocks BlocksOf(const io::BlockSpool& spool) {
  return {spool.blocks(), spool.size(), [&spool](size_t block, const TextBlocks::Visitor& visit) {
            std::string packed;
            spool.ReadOnto(block, packed);
            for (formats::ByteReader reader(packed); reader.remaining() > 0;)
              visit(reader.Take(reader.Field<uint64_t>("a text"), 1, "a text"));
          }};
}

void PackText(std::string_view text, std::string& block) {
  formats::AppendField(block, uint64_t{text.size()});
  block += text;
}

}  // namespace latent::lda
