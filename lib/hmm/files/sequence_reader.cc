#include "lib/hmm/files/sequence_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "formats/file_kind.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/hmm/sequences/tagged_text.h"
#include "formats/json_record.h"
#include "formats/text.h"
#include "lib/data/open.h"
#include "lib/hmm/files/chunk_source.h"
#include "lib/hmm/files/fasta_source.h"
#include "lib/hmm/files/text_source.h"
#include "lib/hmm/files/token_source.h"

namespace latent::hmm {
namespace {

namespace fs = std::filesystem;

// Sorted by their bytes, and without the hidden ones.
std::vector<std::string> NamesInDirectory(const std::string& path) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    std::string name = entry.path().filename();
    if (name.starts_with('.')) continue;
    if (std::error_code ignored; entry.is_directory(ignored)) {
      throw data::DataError(path,
                            fmt::format("holds the directory {}, but only files can be sequences",
                                        formats::Quote(name)));
    }
    names.push_back(std::move(name));
  }
  if (error) throw io::IoError(path, "cannot list: " + error.message());
  if (names.empty()) throw data::DataError(path, "the directory holds no files");
  std::sort(names.begin(), names.end());
  return names;
}

// These would pass for symbols, where any symbol is taken.
void RefuseOtherFormats(std::string_view head, bool tokens) {
  const auto refuse = [](std::string_view cause) {
    throw formats::FormatError(fmt::format("{}, or add --plain", cause));
  };
  if (tokens && formats::OpensLikeConllU(head)) {
    refuse(R"(this is CoNLL-U; take its words with grep -P '^(\d+\t|$)' | cut -f 2)");
  }
  if (formats::OpensLikeJson(head)) refuse("this looks like JSON; give the symbols alone");
  if (const auto mistake = formats::FindFastaMistake(head)) refuse(*mistake);
}

}  // namespace

SequenceReader::SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder,
                               Options options)
    : coder_(coder),
      options_(std::move(options)),
      files_(ListFiles(paths, options_.shard)),
      inputs_(Parts(files_)),
      sink_(options_.spellings) {
  if (options_.unknown_is_missing) coder_.ReadUnknownAsMissing();
  if (options_.on_error == data::OnError::kSkip) coder_.MarkBadSymbols(first_fault_);
}

std::vector<SequenceReader::File> SequenceReader::ListFiles(const std::vector<std::string>& paths,
                                                            data::Shard shard) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    std::error_code ignored;  // InputList reports a path that cannot be read.
    if (path == io::kStandardStream || !fs::is_directory(path, ignored)) {
      files.push_back({path});
      continue;
    }
    for (const std::string& name : NamesInDirectory(path)) {
      files.push_back({fs::path(path) / name, name});
    }
  }
  std::vector<std::string> all(files.size());
  std::ranges::transform(files, all.begin(), &File::path);
  const std::vector<data::Overlap> overlaps = data::Overlaps(all, shard);
  for (size_t i = 0; i < files.size(); ++i) files[i].overlap = overlaps[i];
  std::erase_if(files, [](const File& file) { return file.overlap.bytes.empty(); });
  return files;
}

std::vector<data::InputPart> SequenceReader::Parts(const std::vector<File>& files) {
  std::vector<data::InputPart> parts;
  parts.reserve(files.size());
  for (const auto& [path, name, overlap] : files) {
    parts.push_back(
        {.path = path, .effort = 1.0 * (overlap.bytes.end - overlap.bytes.begin) / overlap.size});
  }
  return parts;
}

bool SequenceReader::Next(SequenceBatch& batch, size_t capacity) {
  batch.pieces.clear();
  filled_ = 0;
  while (batch.pieces.empty()) {
    if (error_) std::rethrow_exception(error_);
    if (source_ == nullptr && !inputs_.OpenNext()) break;
    batch.file = inputs_.current()->name();
    try {
      data::InFile(batch.file, [&] { Fill(batch, capacity); });
    } catch (const std::runtime_error&) {
      error_ = std::current_exception();
    }
  }
  batch.values.resize(filled_);
  batch.fraction = inputs_.fraction();
  sink_.Flush();
  NoteKnownSymbols(batch);
  return !batch.pieces.empty();
}

bool SequenceReader::WouldWait() {
  if (error_) return false;
  if (source_ == nullptr) return true;
  return inside_sequence_ ? !inputs_.current()->Ready() : source_->WouldWait();
}

data::DataError SequenceReader::ErrorAt(std::string_view file, const formats::SequenceName& name,
                                        uint64_t index, std::string_view cause) const {
  if (!uncounted_.lines_before || name.stem != uncounted_.stand_in)
    return SequenceError(file, name, index, cause);
  return SequenceError(file, {uncounted_.stem, uncounted_.lines_before() + name.line}, index,
                       cause);
}

void SequenceReader::Report(data::Observer& observer) const {
  if (!has_symbols_ || has_known_symbols_) return;
  observer.Warn(options_.tokens ? "the model has none of these tokens; if the lines have more "
                                  "columns, only a tab ends a token"
                                : "the model has none of these symbols");
}

void SequenceReader::NoteKnownSymbols(const SequenceBatch& batch) {
  if (has_known_symbols_ || batch.values.empty()) return;
  has_symbols_ = true;
  has_known_symbols_ = !std::ranges::all_of(
      batch.values, [this](uint32_t value) { return coder_.IsStandIn(value); });
}

std::unique_ptr<SequenceSource> SequenceReader::OpenSource(const File& file, io::Input& input) {
  const bool wants_observations = options_.accept == Accept::kObservations;
  // No text opens with this byte, and a chunk file may have been cut off just after it.
  if (wants_observations && !input.StartsWith(formats::kChunkFile.magic.substr(0, 1)))
    return OpenTextSource(file, input);
  auto chunks = std::make_unique<ChunkSource>(input, coder_);
  if (wants_observations && chunks->content() == formats::ChunkContent::kDecoded) {
    throw data::DataError(
        input.name(), "holds decoded states, not observations; read it with hmm-chunk --unchunk");
  }
  if (!file.overlap.is_all()) chunks->KeepOnly(file.path, file.overlap);
  return chunks;
}

// Null if the shard has none of its sequences.
std::unique_ptr<SequenceSource> SequenceReader::OpenTextSource(const File& file, io::Input& input) {
  data::ExpectText(input);
  TextWindow window(input);
  window.Refill();
  const SequenceText kind = KindOf(file, window.text());
  if (kind != SequenceText::kFasta && !options_.plain)
    RefuseOtherFormats(window.text(), options_.tokens);
  const data::Interval part =
      file.overlap.is_all() ? data::Interval() : SeekSequences(file.path, kind, file.overlap);
  if (part.empty()) return nullptr;
  window.KeepOnly(part);

  const std::string stem = file.name_in_directory.value_or(input.name());
  if (kind == SequenceText::kFasta)
    return std::make_unique<FastaSource>(std::move(window), coder_, stem);
  const formats::SequenceName first =
      kind == SequenceText::kWhole ? formats::SequenceName{stem} : NameAt(file, stem, part.begin);
  if (options_.tokens) return std::make_unique<TokenSource>(std::move(window), coder_, first);
  return std::make_unique<TextSource>(std::move(window), coder_, first);
}

SequenceText SequenceReader::KindOf(const File& file, std::string_view head) const {
  if (options_.tokens)
    return options_.per == Per::kFile ? SequenceText::kWhole : SequenceText::kSentences;
  if (!options_.plain && !coder_.has_fasta_marks() && formats::LooksLikeFasta(head))
    return SequenceText::kFasta;
  const bool is_whole =
      options_.per == Per::kDefault
          ? file.name_in_directory || (options_.keeps_names && HoldsOneLine(file.path))
          : options_.per == Per::kFile;
  return is_whole ? SequenceText::kWhole : SequenceText::kLines;
}

// That of the line which starts at this byte.
formats::SequenceName SequenceReader::NameAt(const File& file, const std::string& stem,
                                             uint64_t position) {
  if (position == 0 || options_.keeps_names)
    return {stem, 1 + data::LinesBefore(file.path, position)};
  uncounted_ = {data::NameAfter(stem, position), stem, data::LazyLinesBefore(file.path, position)};
  return {uncounted_.stand_in, 1};
}

void SequenceReader::Fill(SequenceBatch& batch, size_t capacity) {
  if (source_ == nullptr) source_ = OpenSource(files_[next_file_++], *inputs_.current());
  while (source_ != nullptr && filled_ < capacity && batch.HasRoomForPiece()) {
    if (!inside_sequence_) {
      if (!batch.pieces.empty() && source_->WouldWait()) return;
      if (!source_->NextSequence(name_)) return source_.reset();
      position_ = 0;
    }
    if (ReadPiece(batch, capacity) != SequenceSource::Stop::kSequenceEnd) return;
  }
}

SequenceSource::Stop SequenceReader::ReadPiece(SequenceBatch& batch, size_t capacity) {
  using Stop = SequenceSource::Stop;
  constexpr size_t kGrowth = 16 << 10;  // So that a short batch does not pay for a large capacity.
  const size_t first = filled_;
  const auto count_filled = [&] { filled_ = sink_.room().data() - batch.values.data(); };
  const auto add_piece = [&](bool ends) {
    batch.pieces.push_back({name_, filled_ - first, !inside_sequence_, ends});
    position_ += filled_ - first;
    inside_sequence_ = !ends;
    if (ends) sink_.EndSequence();
  };

  Stop stop = Stop::kFull;
  try {
    while (stop == Stop::kFull && filled_ < capacity) {
      if (filled_ == batch.values.size())
        batch.values.resize(std::min(capacity, filled_ + kGrowth));
      sink_.Offer(
          std::span(batch.values).first(std::min(capacity, batch.values.size())).subspan(filled_));
      stop = source_->ReadSymbols(sink_, /*may_wait=*/batch.pieces.empty());
      count_filled();
    }
  } catch (const BadSymbol& error) {
    count_filled();
    add_piece(false);
    throw ErrorAt(batch.file, name_, position_, error.what());
  } catch (...) {
    filled_ = first;
    throw;
  }
  add_piece(stop == Stop::kSequenceEnd);
  return stop;
}

void CopySequences(SequenceReader& reader, formats::SequenceWriter& writer,
                   data::Observer& observer) {
  uint64_t sequences = 0;
  uint64_t values = 0;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const uint32_t> its_values) {
      writer.Write(piece, its_values);
      sequences += piece.ends ? 1 : 0;
    });
    values += batch.values.size();
    observer.Advance({"copying", values, "values", batch.fraction});
  }
  observer.Note(fmt::format("copied {} values in {} sequences", values, sequences));
}

}  // namespace latent::hmm
