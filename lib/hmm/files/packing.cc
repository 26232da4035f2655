#include "lib/hmm/files/packing.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/symbol_text.h"
#include "formats/hmm/sequences/token_text.h"
#include "formats/text.h"
#include "lib/hmm/files/sequence_reader.h"

namespace latent::hmm {
namespace {

// `writer_for` takes each batch, and returns where it is to go.
template <class WriterFor>
void Copy(SequenceReader&& reader, data::Observer& observer, const WriterFor& writer_for) {
  uint64_t sequences = 0;
  uint64_t values = 0;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    formats::SequenceWriter& writer = writer_for(batch);
    batch.ForEachPiece([&](const formats::Piece& piece, std::span<const uint32_t> its_values) {
      writer.Write(piece, its_values);
      sequences += piece.ends ? 1 : 0;
    });
    values += batch.values.size();
    observer.Advance({"copying", values, "values", batch.fraction});
  }
  reader.Conclude(observer);
  observer.Note(fmt::format("copied {} values in {} sequences", values, sequences));
}

}  // namespace

void PackSequences(const std::vector<std::string>& paths, SequenceOptions options,
                   size_t chunk_size, const formats::ByteSink& sink, data::Observer& observer) {
  options.shortens_names = true;
  formats::Alphabet words;
  std::optional<formats::ChunkFileWriter> writer;
  bool is_fasta = false;
  const auto open = [&] {
    writer.emplace(sink, words, formats::ChunkContent::kObserved, chunk_size, is_fasta);
  };
  Copy(
      {paths, SymbolCoder::Growing(words), std::move(options)},
      observer, [&](const SequenceBatch& batch) -> auto& {
        if (!writer || (batch.is_fasta != is_fasta && batch.pieces.front().begins)) {
          if (writer) writer->Finish();
          is_fasta = batch.is_fasta;
          open();
        }
        return *writer;
      });
  if (!writer) open();
  writer->Finish();
}

void UnpackSequences(const std::vector<std::string>& paths, SequenceOptions options, bool names,
                     const formats::ByteSink& sink, data::Observer& observer) {
  options.accept = SequenceOptions::Accept::kChunkFiles;
  formats::Alphabet words;
  formats::TokenListWriter tokens(sink, words);
  formats::SymbolTextWriter lines(sink, words, names);
  size_t checked = 0;
  Copy(
      {paths, SymbolCoder::Growing(words), options}, observer,
      [&](const SequenceBatch& batch) -> formats::SequenceWriter& {
        if (options.tokens) return tokens;
        for (const std::string& word :
             words.names().subspan(std::exchange(checked, words.size()))) {
          if (word.find_first_of(formats::kWhitespace) == word.npos && !formats::HasWideSpace(word))
            continue;
          throw data::DataError(
              batch.file,
              fmt::format("the symbol {} would read as several; --tokens keeps it whole",
                          formats::Quote(word)));
        }
        return lines;
      });
}

}  // namespace latent::hmm
