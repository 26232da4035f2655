#include "lib/hmm/files/packing.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/chunk_file.h"
#include "formats/hmm/sequences/list_writer.h"
#include "formats/text.h"
#include "lib/hmm/files/sequence_reader.h"

namespace latent::hmm {
namespace {

// `writer_for` takes each batch, and returns where it is to go.
template <class WriterFor>
void Copy(SequenceReader& reader, data::Context& context, const WriterFor& writer_for,
          const std::function<void(const formats::SequenceName&)>& begin = nullptr) {
  data::Observer& observer = context.observer();
  uint64_t sequences = 0;
  uint64_t values = 0;
  for (SequenceBatch batch; reader.Next(batch, formats::kDefaultChunkSize);) {
    formats::SequenceWriter& writer = writer_for(batch);
    batch.ForEachPiece([&](const formats::Piece& piece, Frames frames) {
      const std::span<const uint32_t> its_values = frames.words();
      if (begin && piece.begins) begin(piece.name);
      writer.Write(piece, its_values);
      sequences += piece.ends ? 1 : 0;
    });
    values += batch.values.size();
    observer.Advance({"copying", values, "values", batch.fraction});
  }
  reader.Conclude();
  context.totals.written = sequences;
  observer.Note(fmt::format("copied {} values in {} sequences", values, sequences));
}

}  // namespace

void PackSequences(const std::vector<std::string>& paths, SequenceOptions options,
                   size_t chunk_size, const formats::ByteSink& sink, data::Context& context) {
  options.shortens_names = true;
  formats::Alphabet words;
  SequenceReader reader(paths, SymbolCoder::Growing(words), std::move(options), context);
  std::optional<formats::ChunkFileWriter> writer;
  bool is_fasta = false;
  const auto open = [&]() -> auto& {
    if (writer) writer->Finish();
    is_fasta = reader.is_fasta();
    return writer.emplace(sink, words, formats::ChunkContent::kObserved, chunk_size, is_fasta);
  };
  Copy(
      reader, context, [&](const SequenceBatch& batch) -> auto& {
        return writer && (reader.is_fasta() == is_fasta || !batch.pieces[0].begins) ? *writer
                                                                                    : open();
      });
  (writer ? *writer : open()).Finish();
}

void UnpackSequences(const std::vector<std::string>& paths, const SequenceOptions& options,
                     bool names, const formats::ByteSink& sink, data::Context& context,
                     const std::function<void(const formats::SequenceName&)>& begin) {
  using Style = formats::ListWriter::Style;
  formats::Alphabet words;
  SequenceReader reader(paths, SymbolCoder::Growing(words), options, context);
  formats::ListWriter writer(sink, words,
                             options.tokens ? Style::kTokens
                             : names        ? Style::kNamedText
                                            : Style::kText);
  uint32_t checked = 0;
  Copy(
      reader, context,
      [&](const SequenceBatch& batch) -> auto& {
        while (!options.tokens && checked < words.size()) {
          const std::string_view word = words[checked++];
          if (word.find_first_of(formats::kWhitespace) == word.npos && !formats::HasWideSpace(word))
            continue;
          throw data::DataError(batch.input,
                                "the symbol " + formats::Quote(word) + " would read as several",
                                "--tokens keeps it whole");
        }
        return writer;
      },
      begin);
}

}  // namespace latent::hmm
