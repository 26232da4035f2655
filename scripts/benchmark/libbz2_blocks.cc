// Preloaded into a tool, this makes our bzip2 block decoder decline every block. libbz2 then
// decodes them, on the same threads.
#include "lib/io/bzip2/bwt_block.h"

namespace latent::io::bzip2 {

bool ReadBwtBlock(BitReader& /*bits*/, BwtBlock& /*block*/) { return false; }

}  // namespace latent::io::bzip2
