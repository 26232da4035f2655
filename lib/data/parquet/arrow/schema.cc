#include "lib/data/parquet/arrow/schema.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/type.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace latent::data {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::NodePtr;
using parquet::schema::NodeVector;
using parquet::schema::PrimitiveNode;

ParquetLeaf::Type TypeOf(const parquet::ColumnDescriptor& column) {
  using enum ParquetLeaf::Type;
  const LogicalType& logical = *column.logical_type();
  const bool is_plain = logical.is_none();
  switch (column.physical_type()) {
    case parquet::Type::BYTE_ARRAY:
      return is_plain || logical.is_string() || logical.is_enum() || logical.is_JSON() ? kString
                                                                                       : kOther;
    case parquet::Type::INT32:
    case parquet::Type::INT64:
      if (logical.is_date() || logical.is_timestamp()) return kTime;
      if (!is_plain && !logical.is_int()) return kOther;
      return column.sort_order() == parquet::SortOrder::UNSIGNED ? kUnsigned : kSigned;
    case parquet::Type::FLOAT:
    case parquet::Type::DOUBLE:
      return kReal;
    case parquet::Type::BOOLEAN:
      return kBoolean;
    default:
      return kOther;
  }
}

size_t WidthOf(const parquet::ColumnDescriptor& column) {
  if (column.physical_type() == parquet::Type::BYTE_ARRAY) return 0;
  if (column.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY) return column.type_length();
  return parquet::GetTypeByteSize(column.physical_type());
}

ParquetLeaf LeafOf(const parquet::ColumnDescriptor& column) {
  ParquetLeaf leaf{.type = TypeOf(column),
                   .width = WidthOf(column),
                   .max_definition = column.max_definition_level()};
  if (column.logical_type()->is_date()) leaf.ticks_per_day = 1;
  if (const auto* time =
          dynamic_cast<const parquet::TimestampLogicalType*>(column.logical_type().get())) {
    const LogicalType::TimeUnit::unit unit = time->time_unit();
    leaf.ticks_per_day =
        int64_t{86'400'000} * (unit == LogicalType::TimeUnit::MILLIS   ? 1
                               : unit == LogicalType::TimeUnit::MICROS ? 1000
                                                                       : 1'000'000);
    leaf.is_utc = time->is_adjusted_to_utc();
  }
  std::vector<const Node*> upward;
  for (const Node* node = column.schema_node().get(); node->parent() != nullptr;
       node = node->parent()) {
    upward.push_back(node);
  }
  int16_t definition = 0;
  for (const Node* node : std::views::reverse(upward)) {
    if (leaf.shape == ParquetLeaf::Shape::kScalar) {
      leaf.name += (node == upward.back() ? "" : ".") + node->name();
      if (node->is_repeated() || node->logical_type()->is_nested())
        leaf.shape = ParquetLeaf::Shape::kList;
    }
    const bool forks = node->is_group() && static_cast<const GroupNode*>(node)->field_count() > 1;
    if (leaf.shape == ParquetLeaf::Shape::kList && (forks || column.max_repetition_level() != 1))
      leaf.shape = ParquetLeaf::Shape::kNested;
    if (!node->is_required()) ++definition;
    if (node->is_repeated()) leaf.item_definition = definition;
  }
  return leaf;
}

NodePtr ScalarNode(const std::string& name, OutputField::Type type) {
  if (type == OutputField::Type::kString) {
    return PrimitiveNode::Make(name, Repetition::OPTIONAL, LogicalType::String(),
                               parquet::Type::BYTE_ARRAY);
  }
  return PrimitiveNode::Make(
      name, Repetition::OPTIONAL,
      type == OutputField::Type::kInteger ? parquet::Type::INT64 : parquet::Type::DOUBLE);
}

NodePtr NodeOf(const OutputField& field) {
  if (field.type != OutputField::Type::kList) return ScalarNode(field.name, field.type);
  NodeVector members;
  for (const auto& [name, type] : field.members) members.push_back(ScalarNode(name, type));
  const NodePtr element = GroupNode::Make("element", Repetition::OPTIONAL, members);
  return GroupNode::Make(field.name, Repetition::OPTIONAL,
                         {GroupNode::Make("list", Repetition::REPEATED, {element})},
                         LogicalType::List());
}

NodeVector ChildrenOf(const Node& node) {
  const auto& group = static_cast<const GroupNode&>(node);
  NodeVector children(group.field_count());
  for (int i = 0; i < group.field_count(); ++i) children[i] = group.field(i);
  return children;
}

// The stored fields, and then those of `all` that are new.
arrow::FieldVector Joined(arrow::FieldVector stored, const arrow::FieldVector& all) {
  for (size_t i = stored.size(); i < all.size(); ++i) stored.push_back(all[i]);
  return stored;
}

// The order of categories is that of a dictionary page, and ours are built afresh.
std::shared_ptr<arrow::Field> Unordered(const std::shared_ptr<arrow::Field>& field) {
  const arrow::DataType& type = *field->type();
  if (type.id() == arrow::Type::DICTIONARY) {
    const auto& categories = static_cast<const arrow::DictionaryType&>(type);
    return field->WithType(arrow::dictionary(categories.index_type(), categories.value_type()));
  }
  arrow::FieldVector children = type.fields();
  std::ranges::transform(children, children.begin(), Unordered);
  if (type.id() == arrow::Type::LIST) return field->WithType(arrow::list(children.front()));
  return type.id() == arrow::Type::STRUCT ? field->WithType(arrow::struct_(children)) : field;
}

// Arrow's own schema has what Parquet's cannot say, such as time zones.
std::string ExtendArrowSchema(const std::string& base64, const parquet::SchemaDescriptor& extended,
                              const std::string& parent) {
  PARQUET_ASSIGN_OR_THROW(const std::string bytes,
                          arrow::Result<std::string>(arrow::util::base64_decode(base64)));
  arrow::io::BufferReader stream(arrow::Buffer::FromString(bytes));
  arrow::ipc::DictionaryMemo dictionaries;
  PARQUET_ASSIGN_OR_THROW(const auto stored, arrow::ipc::ReadSchema(&stream, &dictionaries));
  std::shared_ptr<arrow::Schema> plain;
  PARQUET_THROW_NOT_OK(parquet::arrow::FromParquetSchema(&extended, &plain));

  arrow::FieldVector fields = Joined(stored->fields(), plain->fields());
  for (std::shared_ptr<arrow::Field>& field : fields) {
    field = Unordered(field);
    const std::shared_ptr<arrow::Field> whole = plain->GetFieldByName(field->name());
    if (parent.empty() || field->name() != parent || whole == nullptr) continue;
    field =
        field->WithType(arrow::struct_(Joined(field->type()->fields(), whole->type()->fields())));
  }
  PARQUET_ASSIGN_OR_THROW(const auto serialized,
                          arrow::ipc::SerializeSchema(arrow::Schema(fields, stored->metadata())));
  return arrow::util::base64_encode(serialized->ToString());
}

}  // namespace

std::vector<ParquetLeaf> LeavesOf(const parquet::SchemaDescriptor& schema) {
  std::vector<ParquetLeaf> leaves(schema.num_columns());
  for (int i = 0; i < schema.num_columns(); ++i) leaves[i] = LeafOf(*schema.Column(i));
  return leaves;
}

std::shared_ptr<GroupNode> ExtendSchema(const parquet::FileMetaData& file,
                                        std::span<const OutputField> added,
                                        const std::string& parent) {
  // A node knows its parent, so those that get a new one must be copies.
  const std::shared_ptr<parquet::FileMetaData> copy = file.Subset({});
  const GroupNode& root = *copy->schema()->group_node();
  const auto extend = [&](NodeVector nodes) {
    for (const OutputField& field : added) nodes.push_back(NodeOf(field));
    return nodes;
  };
  NodeVector columns = ChildrenOf(root);
  const auto old = std::ranges::find(columns, parent, &Node::name);
  if (parent.empty()) {
    columns = extend(columns);
  } else if (old == columns.end()) {
    columns.push_back(GroupNode::Make(parent, Repetition::OPTIONAL, extend({})));
  } else {
    *old = GroupNode::Make(parent, (*old)->repetition(), extend(ChildrenOf(**old)),
                           parquet::ConvertedType::NONE, (*old)->field_id());
  }
  return std::static_pointer_cast<GroupNode>(
      GroupNode::Make(root.name(), Repetition::REQUIRED, columns));
}

std::shared_ptr<const parquet::KeyValueMetadata> ExtendMetadata(
    const parquet::FileMetaData& file, const parquet::SchemaDescriptor& extended,
    const std::string& parent) {
  const auto& old = file.key_value_metadata();
  if (old == nullptr) return nullptr;
  const auto pairs = std::make_shared<parquet::KeyValueMetadata>();
  for (int64_t i = 0; i < old->size(); ++i) {
    const std::string& key = old->key(i);
    if (key == "ARROW:schema") {
      pairs->Append(key, ExtendArrowSchema(old->value(i), extended, parent));
    } else if (key != "org.apache.spark.sql.parquet.row.metadata" &&
               !key.ends_with("avro.schema") && key != "iceberg.schema") {
      pairs->Append(key, old->value(i));
    }
  }
  return pairs;
}

}  // namespace latent::data
