#include "formats/receipt.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "formats/container.h"
#include "formats/format_error.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 1;

// The files of a stale receipt are removed, so none may lie outside its folder.
bool StaysInside(const std::filesystem::path& name) {
  return name.has_filename() && name.is_relative() && std::ranges::count(name, "..") == 0;
}

}  // namespace

void WriteReceipt(const Receipt& receipt, const ByteSink& sink) {
  std::string head;
  AppendField(head, receipt.job);
  AppendField(head, receipt.input);
  AppendField(head, receipt.stamp);
  std::string files;
  for (const Receipt::File& file : receipt.files) {
    files.append(file.name).push_back('\0');
    AppendField(files, file.size);
  }
  const std::array<Section, 4> sections = {
      {{"HEAD", head}, {"FILE", files}, {"CNTS", receipt.counts}, {"SKIP", receipt.first_fault}}};
  WriteContainer(kReceipt, kVersion, sections, sink);
}

Receipt ParseReceipt(std::string_view bytes) {
  const Container container(bytes, kReceipt, kVersion);
  ByteReader head(container.Require("HEAD"));
  Receipt receipt{.job = head.Field<uint64_t>("its head"),
                  .input = head.Field<uint64_t>("its head"),
                  .stamp = head.Field<Receipt::Stamp>("its head"),
                  .counts = std::string(container.Require("CNTS")),
                  .first_fault = std::string(container.Require("SKIP"))};
  for (ByteReader files(container.Require("FILE")); files.remaining() > 0;) {
    receipt.files.push_back(
        {std::string(files.TakeUntilNul("its files")), files.Field<uint64_t>("its files")});
    if (!StaysInside(receipt.files.back().name))
      throw FormatError("damaged: it names a file outside its folder");
  }
  return receipt;
}

}  // namespace latent::formats
