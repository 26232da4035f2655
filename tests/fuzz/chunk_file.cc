// Chunk files, read through and by their index. The shards of a sound file add up to all of it.
#include "tests/fuzz/harness.h"
#include "tests/fuzz/sequences.h"

namespace latent::fuzz {

void ChunkFile(std::string_view bytes) {
  Dice dice(bytes);
  const MemoryFile file(SealedChunks(bytes));
  const auto read = [&](uint32_t shards) {
    return Outcome([&] { return ReadShards(file.path(), {.unchunk = true}, shards); });
  };
  const auto whole = read(1);
  const auto joined = read(1 + dice.Roll(2));  // A shard trusts an index that may be false.
  Expect(!whole || joined == whole);
}

}  // namespace latent::fuzz
