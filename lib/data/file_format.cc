#include "lib/data/file_format.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <string>

#include "formats/fields.h"
#include "lib/io/codec.h"

namespace latent::data {
namespace {

struct KnownFormat {
  FileFormat format;
  std::string_view name;
  std::string_view suffixes;  // Each is followed by a space.
};

constexpr auto kFormats = std::to_array<KnownFormat>({
    {FileFormat::kText, "plain text", ""},
    {FileFormat::kBinary, "a binary file", ""},
    {FileFormat::kJson, "JSON", ".jsonl .json .ndjson "},
    {FileFormat::kCsv, "CSV", ".csv "},
    {FileFormat::kTsv, "TSV", ".tsv "},
    {FileFormat::kHtml, "HTML", ".html .htm "},
    {FileFormat::kMatrixMarket, "Matrix Market", ".mm .mtx "},
    {FileFormat::kBed, "BED", ".bed "},
    {FileFormat::kFasta, "FASTA", ".fa .fasta .fna .faa "},
    {FileFormat::kParquet, "Parquet", ".parquet "},
    {FileFormat::kNumPy, "a NumPy array", ".npy "},
    {FileFormat::kYaml, "YAML", ".yml .yaml "},
    {FileFormat::kSvg, "SVG", ".svg "},
    {FileFormat::kForeign, "",
     ".arrow .feather .xlsx .xls .ods .npz .pkl .pickle .xml .pdf .png "
     ".xz .lz4 .zip "},
});

std::string SuffixOf(std::string_view path) {
  std::string name = formats::LowerCase(path.substr(path.rfind('/') + 1));
  if (io::CompressionForName(name)) name.resize(name.rfind('.'));
  return name.substr(std::min(name.rfind('.'), name.size()));
}

}  // namespace

std::optional<FileFormat> FormatOfName(std::string_view path) {
  const std::string suffix = SuffixOf(path);
  for (const KnownFormat& known : kFormats) {
    if (!suffix.empty() && known.suffixes.find(suffix + ' ') != std::string_view::npos) {
      return known.format;
    }
  }
  return std::nullopt;
}

std::string_view UsualSuffix(FileFormat format) {
  const std::string_view suffixes = kFormats.at(static_cast<size_t>(format)).suffixes;
  return suffixes.empty() ? ".txt" : suffixes.substr(0, suffixes.find(' '));
}

void RequireTruthfulName(std::string_view path, FileFormat format) {
  if (FormatOfName(path).value_or(format) == format) return;
  throw std::invalid_argument(
      fmt::format("{}: cannot write {} here: this output is {}{}", path, SuffixOf(path),
                  kFormats.at(static_cast<size_t>(format)).name,
                  format == FileFormat::kParquet ? "; name it .parquet"
                                                 : ", which .gz, .bz2 or .zst would compress"));
}

}  // namespace latent::data
