#include "lib/data/sequence_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "formats/file_kind.h"
#include "lib/data/chunk_source.h"
#include "lib/data/text_source.h"

namespace latent::data {
namespace {

namespace fs = std::filesystem;

// Sorted by their bytes, and without the hidden ones.
std::vector<std::string> NamesInDirectory(const std::string& path) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    std::string name = entry.path().filename();
    if (!name.starts_with('.')) names.push_back(std::move(name));
  }
  if (error) throw io::IoError(path, "cannot list: " + error.message());
  if (names.empty()) throw DataError(path, "the directory holds no files");
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace

SequenceReader::SequenceReader(const std::vector<std::string>& paths, SymbolCoder coder,
                               Options options)
    : coder_(coder), options_(options), files_(ListFiles(paths)), inputs_(Paths(files_)) {}

std::vector<SequenceReader::File> SequenceReader::ListFiles(const std::vector<std::string>& paths) {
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
  return files;
}

std::vector<std::string> SequenceReader::Paths(const std::vector<File>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const File& file : files) paths.push_back(file.path);
  return paths;
}

bool SequenceReader::Next(SequenceBatch& batch, size_t capacity) {
  batch.Clear();
  while (batch.pieces.empty()) {
    if (error_) std::rethrow_exception(error_);
    if (source_ == nullptr && !inputs_.OpenNext()) return false;
    batch.file = inputs_.current()->name();
    try {
      InFile(batch.file, [&] { Fill(batch, capacity); });
    } catch (const std::runtime_error&) {
      error_ = std::current_exception();
    }
  }
  batch.fraction = inputs_.fraction();
  return true;
}

std::unique_ptr<SequenceSource> SequenceReader::OpenSource(const File& file,
                                                           io::Input& input) const {
  using Unit = TextSource::Per;
  if (options_.accept == Accept::kChunkFiles) return std::make_unique<ChunkSource>(input, coder_);
  if (file.name_in_directory) {
    return std::make_unique<TextSource>(input, coder_, Unit::kFile, *file.name_in_directory);
  }
  // No text opens with this byte, and a chunk file may have been cut off just after it.
  if (!input.StartsWith(formats::kChunkFile.magic.substr(0, 1))) {
    const Unit per =
        options_.plain_lone_names && HoldsOneLine(file.path) ? Unit::kFile : Unit::kLine;
    return std::make_unique<TextSource>(input, coder_, per, input.name());
  }
  auto chunks = std::make_unique<ChunkSource>(input, coder_);
  if (chunks->content() == formats::ChunkContent::kDecoded) {
    throw DataError(input.name(),
                    "holds decoded states, not observations; read it with hmm-chunk --unchunk");
  }
  return chunks;
}

void SequenceReader::Fill(SequenceBatch& batch, size_t capacity) {
  if (source_ == nullptr) source_ = OpenSource(files_[next_file_++], *inputs_.current());
  while (batch.values.size() < capacity && batch.pieces.size() < SequenceBatch::kMostPieces) {
    if (!inside_sequence_) {
      if (!batch.pieces.empty() && source_->WouldWait()) return;
      if (!source_->NextSequence(name_)) return source_.reset();
      position_ = 0;
    }
    if (ReadPiece(batch, capacity) != SequenceSource::Stop::kSequenceEnd) return;
  }
}

SequenceSource::Stop SequenceReader::ReadPiece(SequenceBatch& batch, size_t capacity) {
  const bool may_wait = batch.pieces.empty();
  const size_t first = batch.values.size();
  const auto add_piece = [&](bool ends) {
    const size_t size = batch.values.size() - first;
    batch.pieces.push_back({name_, size, !inside_sequence_, ends});
    position_ += size;
    inside_sequence_ = !ends;
  };
  try {
    const SequenceSource::Stop stop = source_->ReadValues(batch.values, capacity, may_wait);
    add_piece(stop == SequenceSource::Stop::kSequenceEnd);
    return stop;
  } catch (const SequenceSource::BadSymbol& error) {
    add_piece(false);
    throw SequenceError(batch.file, name_, position_, error.what());
  }
}

void CopySequences(SequenceReader& reader, formats::SequenceWriter& writer, Observer& observer) {
  uint64_t sequences = 0;
  uint64_t values = 0;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    const uint32_t* next = batch.values.data();
    for (const formats::Piece& piece : batch.pieces) {
      writer.Write(piece, {next, piece.size});
      next += piece.size;
      values += piece.size;
      sequences += piece.ends ? 1 : 0;
    }
    observer.Advance({"copying", values, "values", batch.fraction});
  }
  observer.Note(fmt::format("copied {} values in {} sequences", values, sequences));
}

}  // namespace latent::data
