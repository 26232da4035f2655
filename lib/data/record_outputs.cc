#include "lib/data/record_outputs.h"

namespace latent::data {
namespace {

bool IsWorthPacking(const RecordBatch& batch) {
  constexpr size_t kText = 128 << 10;
  constexpr size_t kRowGroup = 1 << 20;
  return batch.bytes.size() >= kText || batch.rows.Bytes() >= kRowGroup;
}

void PackBatch(RecordBatch& batch, const RecordWriter& writer,
               std::optional<io::Compression> compression) {
  batch.is_packed = true;
  if (batch.rows.count > 0) batch.group = writer.encoder()->Encode(batch.rows);
  if (compression && !batch.bytes.empty()) batch.bytes = io::Compress(*compression, batch.bytes);
  batch.rows.Clear();
}

}  // namespace

void RecordBatches::Clear() {
  kept.Clear();
  rejected.Clear();
  parts.clear();
}

void RecordOutput::Start(const RecordWriter& writer, bool has_header) {
  writer_ = &writer;
  if (writer.encoder() != nullptr) assembler_ = writer.encoder()->MakeAssembler();
  if (has_header) waiting_.bytes = writer.Header();
}

void RecordOutput::Write(const RecordBatch& batch) {
  if (batch.is_packed) {
    Flush();
    if (batch.group) assembler_->Add(*batch.group, output_.sink());
    if (!batch.bytes.empty()) output_.WritePacked(batch.bytes);
    return;
  }
  waiting_.bytes += batch.bytes;
  if (batch.rows.count > 0) waiting_.rows.Add(batch.rows);
  if (IsWorthPacking(waiting_)) Flush();
}

void RecordOutput::Flush() {
  if (waiting_.Bytes() == 0) return;
  RecordBatch batch = std::exchange(waiting_, {});
  PackBatch(batch, *writer_, output_.compression());
  Write(batch);
}

void RecordOutput::Finish(std::vector<io::PendingFile*>& drafts) {
  Flush();
  if (assembler_) std::exchange(assembler_, nullptr)->Finish(output_.sink());
  output_.Finish(drafts);
}

void RecordOutputs::Start(RecordWriter for_kept, RecordWriter for_rejects, bool opens_inputs) {
  kept_writer_.emplace(std::move(for_kept));
  rejects_writer_.emplace(std::move(for_rejects));
  if (kept) kept->Start(*kept_writer_, opens_inputs);
  if (rejects) rejects->Start(*rejects_writer_, opens_inputs);
}

void RecordOutputs::Pack(RecordBatches& batches) const {
  // Text outside a split never waits, since its reader may be waiting for it.
  const auto pack = [](RecordBatch& batch, const RecordOutput& file, const RecordWriter& writer) {
    if (writer.encoder() == nullptr || IsWorthPacking(batch))
      PackBatch(batch, writer, file.output().compression());
  };
  if (kept) pack(batches.kept, *kept, *kept_writer_);
  if (rejects) pack(batches.rejected, *rejects, *rejects_writer_);
  for (auto& [part, batch] : batches.parts) {
    if (IsWorthPacking(batch)) PackBatch(batch, *kept_writer_, split->compression);
  }
}

void RecordOutputs::Write(const RecordBatches& batches) {
  constexpr size_t kMaxWaitingBytes = 32 << 20;
  if (kept) kept->Write(batches.kept);
  if (rejects) rejects->Write(batches.rejected);
  for (const auto& [part, batch] : batches.parts) {
    if (!parts.contains(part)) {
      parts.try_emplace(part, split->open(part, parts.size() >= split->max_unnamed_drafts))
          .first->second.Start(*kept_writer_, /*has_header=*/true);
    }
    RecordOutput& file = parts.at(part);
    waiting_bytes_ -= std::min(waiting_bytes_, file.waiting_bytes());
    file.Write(batch);
    file.output().Rest();
    waiting_bytes_ += file.waiting_bytes();
  }
  if (waiting_bytes_ < kMaxWaitingBytes) return;
  for (auto& [part, file] : parts) {
    file.Flush();
    file.output().Rest();
  }
  waiting_bytes_ = 0;
}

void RecordOutputs::Finish(std::vector<io::PendingFile*>& drafts) {
  if (kept) kept->Finish(drafts);
  for (auto& [part, file] : parts) file.Finish(drafts);
  if (rejects) rejects->Finish(drafts);
}

}  // namespace latent::data
