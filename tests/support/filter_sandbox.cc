#include "tests/support/filter_sandbox.h"

#include <fmt/format.h>

#include <filesystem>

#include "tests/support/sample_cache.h"

namespace latent::test {

FilterSandbox::FilterSandbox() {
  std::filesystem::copy(SourcePath("docs/examples/languages.txt"), Path("train.txt"));
  Output(Cached(R"(
    train() { ft-train -input - -thread 1 -minn 2 -maxn 4 -dim 16 -bucket 9000 -lr 1 "$@"; }
    train -output language -epoch 70 <train.txt
    sed -E 's/^__label__en/__label__hq/; t; s/^[^ ]+/__label__cc/' train.txt |
      train -output quality -epoch 50
    cut -d ' ' -f 2- train.txt >lines.txt
    awk '{ print "{\"id\": " NR ", \"text\": \"" $0 "\"}" }' lines.txt >all.jsonl)"));
  Output(R"(mkdir -p crawl/2024/deep crawl/2025
            sed -n 1,10p all.jsonl >crawl/2024/a.jsonl
            sed -n 11,30p all.jsonl | gzip >crawl/2024/deep/b.jsonl.gz
            sed -n 31,48p all.jsonl | zstd >crawl/2025/a.jsonl.zstd
            bzip2 </dev/null >crawl/2025/empty.jsonl.bz2)");
}

std::string FilterSandbox::Tree(const std::string& folders) const {
  return Output(fmt::format(
      "for each in {}; do (cd $each; find . -type f -exec cksum {{}} + | sort -k 3); done",
      folders));
}

}  // namespace latent::test
