#include "lib/hmm/files/sequence_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <utility>

#include "formats/file_kind.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::hmm {
namespace {

namespace fs = std::filesystem;

// Keeps the fewest last parts of each path that no other path ends in.
void ShortenNames(std::vector<data::InputFile>& files) {
  const auto reversed = [](const data::InputFile& file) {
    const std::string path = '/' + fs::path(io::DisplayName(file.path)).lexically_normal().string();
    return std::string(path.rbegin(), path.rend());
  };
  std::set<std::string> all;
  for (const data::InputFile& file : files) all.insert(reversed(file));
  for (data::InputFile& file : files) {
    const auto own = all.find(reversed(file));
    size_t shared = file.is_in_folder ? file.name.size() : 0;
    const auto differ_from = [&](const std::string& other) {
      shared = std::max<size_t>(shared, std::ranges::mismatch(*own, other).in1 - own->begin());
    };
    if (own != all.begin()) differ_from(*std::prev(own));
    if (std::next(own) != all.end()) differ_from(*std::next(own));
    file.name = own->substr(0, std::min(own->find('/', shared), own->size() - 1));
    std::ranges::reverse(file.name);
  }
}

// `first` is the piece with which the stretch opens.
void Parse(const SequenceSource::Stretch& stretch, formats::Piece first, SequenceBatch& batch) {
  batch.values.resize(batch.text.size() / 2 + 1);
  SymbolSink sink(nullptr);
  sink.Offer(batch.values);
  formats::Piece piece = std::move(first);
  do {
    const size_t room = sink.room().size();
    try {
      stretch.source->ReadSymbols(sink, /*may_wait=*/true);
    } catch (const BadSymbol& error) {
      batch.fault = error;
    }
    piece.size = room - sink.room().size();
    batch.pieces.push_back(piece);
    piece.begins = true;
  } while (!batch.fault && stretch.source->NextSequence(piece.name));
  batch.pieces.back().ends = stretch.ends_sequence && !batch.fault;
  batch.values.resize(batch.values.size() - sink.room().size());
}

}  // namespace

SequenceReader::SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder,
                               SequenceOptions options, data::Context& context)
    : context_(context),
      coder_(std::move(coder)),
      list_(data::ListInputs(paths, options.errors, options.shard, context)),
      sink_(options.spellings) {
  coder_.SetOptions(std::move(options));
  if (!options_.field.empty() && (options_.per == SequenceOptions::Per::kFile ||
                                  (options_.tokens && !options_.shard.is_whole())))
    throw formats::OptionError(
        "only records of one token each can be joined, and not in a shard",
        formats::Restatement{"with --field, only --tokens joins records, and it excludes --shard"});
  if (options_.shortens_names) ShortenNames(list_.files);
  std::erase_if(list_.files,
                [](const data::InputFile& file) { return file.overlap.bytes.empty(); });
}

bool SequenceReader::Next(SequenceBatch& batch, size_t capacity) {
  batch.pieces.clear();
  batch.parse = nullptr;
  batch.fault.reset();
  filled_ = 0;
  while (batch.pieces.empty() && !batch.parse) {
    if (error_) std::rethrow_exception(error_);
    if (source_ == nullptr && next_file_ == list_.files.size()) break;
    try {
      Fill(batch, capacity);
    } catch (const formats::FormatError& error) {
      error_ = std::make_exception_ptr(
          data::DataError(batch.input, error.line(), error.what(), error.remedy()));
    } catch (const BadRecord& error) {
      SkipOrFail(error, batch);
    } catch (const std::runtime_error& error) {
      if (!inside_sequence_) name_ = {list_.files[next_file_ - 1].name};
      SkipOrFail(error, batch);
      source_.reset();
    }
  }
  if (batch.parse) return true;
  batch.values.resize(filled_);
  sink_.Flush();
  if (options_.take_gaps) options_.take_gaps(batch, coder_.alphabet().size());
  has_known_symbols_ =
      has_known_symbols_ || std::ranges::any_of(batch.values, [this](uint32_t value) {
        return value < coder_.alphabet().size();
      });
  return !batch.pieces.empty();
}

// Threads can share the coder only while it has nothing to remember.
bool SequenceReader::NextUnparsed(SequenceBatch& batch, size_t capacity) {
  splits_ = !coder_.grows() && !skips() && !options_.unknown_is_missing && !options_.spellings &&
            !options_.take_gaps;
  return Next(batch, capacity);
}

void SequenceReader::Fail(const SymbolPlace& place, const formats::JobError& fault) const {
  throw ErrorAt(place, fault);
}

bool SequenceReader::WouldWait() {
  if (error_) return false;
  if (source_ == nullptr) return true;
  return inside_sequence_ && input_ ? !input_->Ready() : source_->WouldWait();
}

// Only the first message is shown, and if a bad symbol caused that, none came before it.
void SequenceReader::Reject(const SymbolPlace& place, bool is_bad_symbol) {
  const BadSymbol no_path("impossible: no path through the model produces this symbol here");
  skipped_.SkipOrFail(
      ErrorAt(place, is_bad_symbol ? coder_.first_fault().value_or(no_path) : no_path),
      is_bad_symbol ? data::SkipCause::kContent : data::SkipCause::kImpossible,
      options_.errors.on_error);
}

void SequenceReader::Conclude() {
  skipped_.AddGood(sequences_ - (coder_.marks_bad_symbols() ? skipped_.count() : 0));
  context_.totals.Add(skipped_.counts());
  skipped_.Conclude(options_.errors, context_.observer(), "sequences");
  if (!coder_.has_met_unknown() || has_known_symbols_) return;
  throw formats::JobError("the model has none of these symbols",
                          "check the model, and see --separator and --tokens");
}

// Names the line in the whole file, even if a shard did not count to there.
data::DataError SequenceReader::ErrorAt(SymbolPlace place, const formats::JobError& fault) const {
  const std::string_view cause = fault.what();
  // The fault of a file or record that cannot be read has its place already.
  if (cause.starts_with(place.input + ':')) return data::DataError(fault);
  if (uncounted_.lines_before && place.name.stem == uncounted_.stand_in)
    place.name = {uncounted_.stem, uncounted_.lines_before() + place.name.line};
  return place.Error(cause, fault.remedy());
}

void SequenceReader::OpenNextFile() {
  bytes_done_ += next_file_ > 0 ? list_.files[next_file_ - 1].bytes : 0;
  const data::InputFile& file = list_.files[next_file_++];
  if (!options_.field.empty()) {
    source_ = OpenRecordSource(file, coder_, context_);
    return;
  }
  io::Input& input = input_.emplace(file.path, context_);
  // No UTF-8 text opens with this byte, and a chunk file may have been cut off just after it.
  const size_t telling_bytes = options_.encoding.empty() ? 1 : formats::kChunkFile.magic.size();
  source_ = options_.unchunk || input.StartsWith(formats::kChunkFile.magic.substr(0, telling_bytes))
                ? OpenChunkSource(file, input, coder_)
                : OpenTextSource(file, input, coder_, uncounted_);
}

void SequenceReader::Fill(SequenceBatch& batch, size_t capacity) {
  batch.input = io::DisplayName(list_.files[source_ ? next_file_ - 1 : next_file_].path);
  if (source_ == nullptr) OpenNextFile();
  batch.fraction.reset();
  if (input_ && list_.bytes > 0) {
    const double read =
        std::min<double>(input_->stored_bytes_read(), list_.files[next_file_ - 1].bytes);
    batch.fraction = (bytes_done_ + read) / *list_.bytes;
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
    if (batch.pieces.empty()) is_fasta_ = source_->is_fasta();
    if (splits_ && batch.pieces.empty() && SplitOff(batch, capacity)) return;
    if (ReadPiece(batch, capacity) != SequenceSource::Stop::kSequenceEnd) return;
  }
}

bool SequenceReader::SplitOff(SequenceBatch& batch, size_t capacity) {
  const formats::Piece first{.name = name_, .begins = !inside_sequence_};
  const SequenceSource::Stretch stretch = source_->SplitOff(capacity, batch.text, name_);
  if (!stretch.source) return false;
  batch.parse = [stretch, first](SequenceBatch& self) { Parse(stretch, first, self); };
  inside_sequence_ = !stretch.ends_sequence;
  return true;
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
    batch.fault = error;
    error_ = std::make_exception_ptr(ErrorAt({batch.input, name_, position_}, error));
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
  ++sequences_;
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
    batch.values[filled_] = coder_.Refuse(BadSymbol(error.what(), formats::RemedyOf(error)));
    AddPiece(batch, 1, /*ends=*/true);
  } else {
    const bool is_record = dynamic_cast<const BadRecord*>(&error) != nullptr;
    skipped_.Add(data::DataError(error),
                 is_record ? data::SkipCause::kContent : data::SkipCause::kFile);
  }
}

}  // namespace latent::hmm
