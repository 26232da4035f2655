// Receipts of shards. One that opens is written back unchanged.
#include "formats/receipt.h"

#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

std::string Rewritten(std::string_view bytes) {
  std::string written;
  formats::WriteReceipt(formats::ParseReceipt(bytes), Into(written));
  return written;
}

}  // namespace

void Receipt(std::string_view bytes) {
  if (const auto written = Outcome([&] { return Rewritten(SealedContainer(bytes)); }))
    Expect(Rewritten(*written) == *written);
}

}  // namespace latent::fuzz
