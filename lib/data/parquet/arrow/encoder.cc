#include "lib/data/parquet/arrow/encoder.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/statistics.h>

#include <map>
#include <type_traits>
#include <utility>

#include "lib/data/parquet/arrow/schema.h"

namespace latent::data {
namespace {

constexpr std::string_view kMagic = "PAR1";

// A whole file of one row group, in memory.
struct Group final : ParquetGroup {
  std::shared_ptr<arrow::Buffer> bytes;
  std::shared_ptr<parquet::FileMetaData> footer;
};

std::shared_ptr<arrow::io::BufferOutputStream> MemoryStream(size_t capacity) {
  PARQUET_ASSIGN_OR_THROW(
      auto stream, arrow::io::BufferOutputStream::Create(capacity, arrow::system_memory_pool()));
  return stream;
}

template <class Physical>
void WriteColumn(const ParquetColumn& column, parquet::ColumnWriter& writer) {
  using Value = Physical::c_type;
  const auto values = std::make_unique<Value[]>(column.values());
  for (size_t i = 0; i < column.values(); ++i) {
    const std::string_view bytes = column.Value(i);
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
      values[i] = bytes;
    } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
      values[i].ptr = reinterpret_cast<const uint8_t*>(bytes.data());
    } else {
      std::memcpy(&values[i], bytes.data(), sizeof(Value));
    }
  }
  static_cast<parquet::TypedColumnWriter<Physical>&>(writer).WriteBatch(
      std::ssize(column.definitions()), column.definitions().data(), column.repetitions().data(),
      values.get());
}

// Describes the chunk as it will be when its bytes have moved by `shift`.
void Describe(const parquet::ColumnChunkMetaData& chunk, int64_t shift,
              parquet::ColumnChunkMetaDataBuilder& builder) {
  std::map<parquet::Encoding::type, int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, int32_t> data_pages;
  for (const auto& [type, encoding, count] : chunk.encoding_stats())
    (type == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[encoding] = count;
  if (const auto statistics = chunk.encoded_statistics()) builder.SetStatistics(*statistics);
  const bool has_dictionary = chunk.has_dictionary_page();
  builder.Finish(chunk.num_values(), has_dictionary ? chunk.dictionary_page_offset() + shift : 0,
                 /*index_page_offset=*/-1, chunk.data_page_offset() + shift,
                 chunk.total_compressed_size(), chunk.total_uncompressed_size(), has_dictionary,
                 has_dictionary && data_pages.contains(parquet::Encoding::PLAIN), dictionary_pages,
                 data_pages);
}

class Assembler final : public ParquetAssembler {
 public:
  Assembler(const parquet::SchemaDescriptor& schema,
            std::shared_ptr<parquet::WriterProperties> properties,
            std::shared_ptr<const parquet::KeyValueMetadata> pairs)
      : footer_(parquet::FileMetaDataBuilder::Make(&schema, std::move(properties))),
        pairs_(std::move(pairs)) {}

  void Add(const ParquetGroup& added, const formats::ByteSink& sink) override {
    const auto& group = static_cast<const Group&>(added);
    const std::unique_ptr<parquet::RowGroupMetaData> old = group.footer->RowGroup(0);
    if (groups_bytes_ == 0) sink(kMagic);
    sink(std::string_view(*group.bytes).substr(kMagic.size(), old->total_compressed_size()));
    parquet::RowGroupMetaDataBuilder& builder = *footer_->AppendRowGroup();
    builder.set_num_rows(old->num_rows());
    for (int i = 0; i < old->num_columns(); ++i)
      Describe(*old->ColumnChunk(i), groups_bytes_, *builder.NextColumnChunk());
    builder.Finish(old->total_byte_size());
    groups_bytes_ += old->total_compressed_size();
  }

  void Finish(const formats::ByteSink& sink) override {
    if (groups_bytes_ == 0) sink(kMagic);
    const auto stream = MemoryStream(0);
    parquet::WriteFileMetaData(*footer_->Finish(pairs_), stream.get());
    PARQUET_ASSIGN_OR_THROW(const auto bytes, stream->Finish());
    sink(std::string_view(*bytes));
  }

 private:
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  std::shared_ptr<const parquet::KeyValueMetadata> pairs_;
  int64_t groups_bytes_ = 0;
};

class Encoder final : public ParquetEncoder {
 public:
  Encoder(const parquet::FileMetaData& input, std::span<const OutputField> added,
          const std::string& parent)
      : root_(ExtendSchema(input, added, parent)) {
    schema_.Init(root_);
    leaves = LeavesOf(schema_);
    pairs_ = ExtendMetadata(input, schema_, parent);
    FindAddedLeaves(*input.schema(), parent);
    if (input.num_row_groups() == 0) return;
    const std::unique_ptr<parquet::RowGroupMetaData> group = input.RowGroup(0);
    for (int i = 0; i < group->num_columns(); ++i)
      codecs_[input.schema()->Column(i)->path()->ToDotString()] =
          group->ColumnChunk(i)->compression();
    new_codec_ = group->ColumnChunk(0)->compression();
  }

  std::unique_ptr<ParquetGroup> Encode(const ParquetRows& rows) const override {
    const auto stream = MemoryStream(rows.Bytes());
    const auto file = parquet::ParquetFileWriter::Open(stream, root_, Properties(rows));
    parquet::RowGroupWriter& writer = *file->AppendRowGroup();
    for (const ParquetColumn& column : rows.columns) {
      parquet::ColumnWriter& next = *writer.NextColumn();
      WithPhysicalType(next.type(), [&](auto tag) { WriteColumn<decltype(tag)>(column, next); });
    }
    file->Close();
    auto group = std::make_unique<Group>();
    group->footer = file->metadata();
    PARQUET_ASSIGN_OR_THROW(group->bytes, stream->Finish());
    return group;
  }

  std::unique_ptr<ParquetAssembler> MakeAssembler() const override {
    return std::make_unique<Assembler>(schema_, Properties({}), pairs_);
  }

 private:
  void FindAddedLeaves(const parquet::SchemaDescriptor& input, const std::string& parent) {
    first_sibling = first_added = input.num_columns();
    for (int i = input.num_columns(); !parent.empty() && i-- > 0;) {
      const parquet::schema::Node& top = *input.GetColumnRoot(i);
      if (top.name() != parent) continue;
      if (std::cmp_equal(first_sibling, input.num_columns())) first_added = i + 1;
      first_sibling = i;
    }
    if (first_sibling < first_added && input.GetColumnRoot(first_sibling)->is_required())
      first_sibling = first_added;
  }

  // A page index and Bloom filters would hold offsets that the assembler cannot move.
  std::shared_ptr<parquet::WriterProperties> Properties(const ParquetRows& rows) const {
    constexpr size_t kLongValue = 256;  // Long values seldom repeat, and are slow to look up.
    parquet::WriterProperties::Builder builder;
    builder.memory_pool(arrow::system_memory_pool())->compression(new_codec_);
    builder.disable_write_page_index()->enable_page_checksum();
    for (const auto& [path, codec] : codecs_) builder.compression(path, codec);
    for (int i = 0; const ParquetColumn& column : rows.columns) {
      if (column.bytes().size() > kLongValue * column.values())
        builder.disable_dictionary(schema_.Column(i)->path());
      ++i;
    }
    return builder.build();
  }

  std::shared_ptr<parquet::schema::GroupNode> root_;
  parquet::SchemaDescriptor schema_;
  std::shared_ptr<const parquet::KeyValueMetadata> pairs_;
  std::map<std::string, parquet::Compression::type> codecs_;
  parquet::Compression::type new_codec_ = parquet::Compression::SNAPPY;
};

}  // namespace

std::unique_ptr<ParquetEncoder> MakeArrowEncoder(const parquet::FileMetaData& input,
                                                 std::span<const OutputField> added,
                                                 const std::string& parent) {
  auto encoder = std::make_unique<Encoder>(input, added, parent);
  encoder->Encode(ParquetRows(encoder->leaves));  // A type that cannot be written fails now.
  return encoder;
}

}  // namespace latent::data
