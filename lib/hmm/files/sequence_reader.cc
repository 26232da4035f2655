#include "lib/hmm/files/sequence_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/file_kind.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/hmm/files/chunk_source.h"
#include "lib/hmm/files/record_source.h"

namespace latent::hmm {

SequenceReader::SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder,
                               Options options)
    : coder_(std::move(coder)),
      options_(std::move(options)),
      files_(ListSequenceFiles(paths, options_)),
      sink_(options_.spellings) {
  coder_.Follow(options_, findings_);
  if (!options_.field.empty() &&
      (options_.per == Options::Per::kFile || (options_.tokens && !options_.shard.is_whole())))
    throw std::invalid_argument(
        "with --field, only --tokens joins records, and it excludes --shard");
  for (const SequenceFile& file : files_) {
    bytes_in_all_ =
        bytes_in_all_ && file.bytes ? std::optional(*bytes_in_all_ + *file.bytes) : std::nullopt;
  }
}

bool SequenceReader::Next(SequenceBatch& batch, size_t capacity) {
  batch.pieces.clear();
  filled_ = 0;
  while (batch.pieces.empty()) {
    if (error_) std::rethrow_exception(error_);
    if (source_ == nullptr && next_file_ == files_.size()) break;
    try {
      Fill(batch, capacity);
    } catch (const formats::FormatError& error) {
      error_ = std::make_exception_ptr(data::DataError(batch.file, error.line(), error.what()));
    } catch (const BadRecord& error) {
      SkipOrFail(error, batch);
    } catch (const std::runtime_error& error) {
      if (!inside_sequence_) name_ = {files_[next_file_ - 1].name};
      SkipOrFail(error, batch);
      source_.reset();
    }
  }
  batch.values.resize(filled_);
  sink_.Flush();
  if (options_.take_gaps) options_.take_gaps(batch, coder_.alphabet().size());
  has_known_symbols_ =
      has_known_symbols_ || std::ranges::any_of(batch.values, [this](uint32_t value) {
        return value < coder_.alphabet().size();
      });
  return !batch.pieces.empty();
}

bool SequenceReader::WouldWait() {
  if (error_) return false;
  if (source_ == nullptr) return true;
  return inside_sequence_ && input_ ? !input_->Ready() : source_->WouldWait();
}

data::DataError SequenceReader::ErrorAt(std::string_view file, const formats::SequenceName& name,
                                        uint64_t index, std::string_view cause) const {
  // The fault of a file or record that cannot be read has its place already.
  if (cause.starts_with(std::string(file) + ':')) return BadRecord(std::string(cause));
  if (!uncounted_.lines_before || name.stem != uncounted_.stand_in)
    return SequenceError(file, name, index, cause);
  return SequenceError(file, {uncounted_.stem, uncounted_.lines_before() + name.line}, index,
                       cause);
}

void SequenceReader::Conclude(data::Observer& observer) const {
  skipped_.Conclude(options_.errors, observer, "sequences");
  if (!findings_.has_unknown || has_known_symbols_) return;
  throw std::runtime_error(
      "the model has none of these symbols; check the model, and see --separator and --tokens");
}

void SequenceReader::OpenNextFile() {
  bytes_done_ += next_file_ > 0 ? files_[next_file_ - 1].bytes.value_or(0) : 0;
  const SequenceFile& file = files_[next_file_++];
  if (!options_.field.empty()) {
    source_ = std::make_unique<RecordSource>(file, coder_, options_);
    return;
  }
  io::Input& input = input_.emplace(file.path, io::Unconverted());
  const bool wants_observations = options_.accept == Accept::kObservations;
  // No UTF-8 text opens with this byte, and a chunk file may have been cut off just after it.
  const size_t telling_bytes = options_.encoding.empty() ? 1 : formats::kChunkFile.magic.size();
  if (wants_observations && !input.StartsWith(formats::kChunkFile.magic.substr(0, telling_bytes))) {
    source_ = OpenTextSource(file, input, coder_, options_, uncounted_);
    return;
  }
  auto chunks = std::make_unique<ChunkSource>(input, coder_);
  if (wants_observations && chunks->content() == formats::ChunkContent::kDecoded)
    throw formats::FormatError(
        "holds decoded states, not observations; read it with hmm-chunk --unchunk");
  if (!file.overlap.is_all()) chunks->KeepOnly(file.path, file.overlap);
  source_ = std::move(chunks);
}

void SequenceReader::Fill(SequenceBatch& batch, size_t capacity) {
  batch.file = io::DisplayName(files_[source_ ? next_file_ - 1 : next_file_].path);
  if (source_ == nullptr) OpenNextFile();
  batch.fraction.reset();
  if (input_ && bytes_in_all_ > 0) {
    const double read =
        std::min<double>(input_->stored_bytes_read(), *files_[next_file_ - 1].bytes);
    batch.fraction = (bytes_done_ + read) / *bytes_in_all_;
  }
  while (source_ != nullptr && filled_ < capacity && batch.HasRoomForPiece()) {
    if (!inside_sequence_) {
      if (!batch.pieces.empty() && source_->WouldWait()) return;
      if (!source_->NextSequence(name_)) return source_.reset();
      if (name_.stem.size() > formats::kMaxNameBytes) {
        throw formats::FormatError(fmt::format("the name {} is longer than {} bytes",
                                               formats::Quote(name_.stem), formats::kMaxNameBytes));
      }
      position_ = 0;
    }
    if (batch.pieces.empty()) batch.is_fasta = source_->is_fasta();
    if (ReadPiece(batch, capacity) != SequenceSource::Stop::kSequenceEnd) return;
  }
}

SequenceSource::Stop SequenceReader::ReadPiece(SequenceBatch& batch, size_t capacity) {
  using Stop = SequenceSource::Stop;
  constexpr size_t kGrowth = 16 << 10;  // So that a short batch does not pay for a large capacity.
  size_t end = filled_;
  Stop stop = Stop::kFull;
  try {
    while (stop == Stop::kFull && end < capacity) {
      if (end == batch.values.size()) batch.values.resize(std::min(capacity, end + kGrowth));
      sink_.Offer(
          std::span(batch.values).first(std::min(capacity, batch.values.size())).subspan(end));
      stop = source_->ReadSymbols(sink_, /*may_wait=*/batch.pieces.empty());
      end = sink_.room().data() - batch.values.data();
    }
  } catch (const BadSymbol& error) {
    AddPiece(batch, sink_.room().data() - batch.values.data() - filled_, /*ends=*/false);
    error_ = std::make_exception_ptr(ErrorAt(batch.file, name_, position_, error.what()));
    return Stop::kFull;
  }
  AddPiece(batch, end - filled_, stop == Stop::kSequenceEnd);
  return stop;
}

void SequenceReader::AddPiece(SequenceBatch& batch, size_t size, bool ends) {
  batch.pieces.push_back({name_, size, !inside_sequence_, ends});
  filled_ += size;
  position_ += size;
  inside_sequence_ = !ends;
  if (!ends) return;
  sink_.EndSequence();
  skipped_.AddGood();
}

// Only a decoder can drop a sequence of which it has had a part.
void SequenceReader::SkipOrFail(const std::runtime_error& error, SequenceBatch& batch) {
  const bool is_unreadable = dynamic_cast<const io::IoError*>(&error) != nullptr ||
                             dynamic_cast<const data::DataError*>(&error) != nullptr;
  if (!is_unreadable || !options_.errors.skips() ||
      (inside_sequence_ && !coder_.marks_bad_symbols())) {
    error_ = std::current_exception();
  } else if (coder_.marks_bad_symbols()) {
    batch.values.resize(std::max(batch.values.size(), filled_ + 1));
    batch.values[filled_] = coder_.Refuse(error.what());
    AddPiece(batch, 1, /*ends=*/true);
  } else {
    skipped_.Add(error.what());
  }
}

}  // namespace latent::hmm
