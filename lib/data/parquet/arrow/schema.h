// Parquet schemas: their leaves in our terms, and the same schema with fields added.
#pragma once

#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lib/data/output_field.h"
#include "lib/data/parquet/rows.h"

namespace latent::data {

std::vector<ParquetLeaf> LeavesOf(const parquet::SchemaDescriptor& schema);

// `parent` is empty, or names a struct at the top level, which is added if need be.
std::shared_ptr<parquet::schema::GroupNode> ExtendSchema(const parquet::FileMetaData& file,
                                                         std::span<const OutputField> added,
                                                         const std::string& parent);

// The file's key-value pairs, for `extended`. Some libraries keep a schema of their own there,
// which would hide the new fields: Arrow's is extended too, and the others are left out.
std::shared_ptr<const parquet::KeyValueMetadata> ExtendMetadata(
    const parquet::FileMetaData& file, const parquet::SchemaDescriptor& extended,
    const std::string& parent);

// Calls `visit` with the tag of this physical type.
template <class Visit>
auto WithPhysicalType(parquet::Type::type type, const Visit& visit) {
  switch (type) {
    case parquet::Type::BOOLEAN:
      return visit(parquet::BooleanType());
    case parquet::Type::INT32:
      return visit(parquet::Int32Type());
    case parquet::Type::INT64:
      return visit(parquet::Int64Type());
    case parquet::Type::INT96:
      return visit(parquet::Int96Type());
    case parquet::Type::FLOAT:
      return visit(parquet::FloatType());
    case parquet::Type::DOUBLE:
      return visit(parquet::DoubleType());
    case parquet::Type::BYTE_ARRAY:
      return visit(parquet::ByteArrayType());
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return visit(parquet::FLBAType());
    default:
      throw parquet::ParquetException("a column has an unknown physical type");
  }
}

}  // namespace latent::data
