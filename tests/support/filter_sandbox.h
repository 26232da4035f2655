// A sandbox with models and a crawl for ft-filter.
#pragma once

#include <string>

#include "tests/support/sandbox.h"

namespace latent::test {

// language.bin knows en, de, fr and es, and quality.bin says hq of English and cc of the rest.
// all.jsonl has the 48 lines of lines.txt, and crawl/ the same records in four shards.
class FilterSandbox : public Sandbox {
 protected:
  FilterSandbox();

  static std::string Filter(const std::string& flags) {
    return "ft-filter --model language=language.bin " + flags;
  }
  // The names and checksums of the files below some folders, hidden ones included.
  std::string Tree(const std::string& folders) const;
};

}  // namespace latent::test
