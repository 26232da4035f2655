// The formats that the end of a file's name can promise.
#pragma once

#include <optional>
#include <string_view>

namespace latent::data {

// No name promises kText or kBinary. kJson covers JSON Lines, and kForeign what no tool writes.
enum class FileFormat {
  kText,
  kBinary,
  kJson,
  kCsv,
  kTsv,
  kHtml,
  kMatrixMarket,
  kBed,
  kFasta,
  kParquet,
  kNumPy,
  kYaml,
  kSvg,
  kForeign
};

// By the suffix, in any case, before that of any compression: "a.CSV.gz" is kCsv.
std::optional<FileFormat> FormatOfName(std::string_view path);

// Such as ".jsonl", and ".txt" for a format that has none.
std::string_view UsualSuffix(FileFormat format);

// Throws std::invalid_argument if the name of an output promises another format than it will have.
void RequireTruthfulName(std::string_view path, FileFormat format);

}  // namespace latent::data
