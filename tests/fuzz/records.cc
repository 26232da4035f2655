// Tables, JSON Lines, WET and wikis through the record reader and writer: blocks of any size, and
// shards, give what the whole gives.
#include <array>
#include <vector>

#include "lib/data/record_reader.h"
#include "lib/data/record_writer.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

// Returns each record's id and text, and appends the record with a new field to `extended`.
std::vector<std::string> ReadRecords(const MemoryFile& file, uint32_t shards, size_t block_bytes,
                                     data::RecordBatch& extended) {
  std::vector<std::string> records;
  for (uint32_t index = 0; index < shards; ++index) {
    io::Context context;
    data::RecordReader reader(
        {.paths = {file.path()}, .fields = {"text"}, .shard = {index, shards}}, context,
        {.block_bytes = block_bytes});
    data::RecordParser parser = reader.MakeParser();
    for (data::RecordBlock block; reader.Next(block);) {
      const data::RecordWriter writer(data::FormatOf(*block.layout), block.layout,
                                      {.fields = {{"added"}}, .text_field = "text"});
      if (block.opens_inputs) extended.bytes += writer.Header();
      parser.Parse(block, [&](const data::Record& record) {
        records.emplace_back(record.id.text).append("=").append(record.text);
        const std::array values{data::TextField("=\"a,\t")};
        writer.Append(extended, record, values);
        writer.Append(extended, record, values, "new\ntext");
        writer.AppendUnreadable(extended, record, values);
      });
    }
  }
  return records;
}

}  // namespace

void Records(std::string_view bytes) {
  Dice dice(bytes);
  const MemoryFile file(bytes);
  data::RecordBatch whole;
  const auto records = Outcome([&] { return ReadRecords(file, 1, 1 << 20, whole); });
  if (!records) return;
  data::RecordBatch joined;
  const size_t shards = dice.Roll(4);
  Expect(Outcome([&] { return ReadRecords(file, shards, dice.Roll(64), joined); }) == records);
  Expect(joined.bytes == whole.bytes);
}

}  // namespace latent::fuzz
