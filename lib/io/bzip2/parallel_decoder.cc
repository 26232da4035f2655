#include "lib/io/bzip2/parallel_decoder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/io/descriptor.h"

namespace latent::io::bzip2 {
namespace {

constexpr int kPiecesPerThread = 4;
constexpr int kMaxPieces = 32;
constexpr size_t kMaxBlockBits = 20'000'000;  // 900,000 codes of 20 bits, and their tables.
constexpr int kMaxFalseMarks = 16;

size_t ByteAfterEnd(Mark end) { return (end.bit + kMarkBits + kChecksumBits + 7) / 8; }

}  // namespace

ParallelDecoder::ParallelDecoder(BufferedSource& source, std::string name, int threads)
    : source_(source),
      name_(std::move(name)),
      decoders_(std::min(threads, kMaxPieces)),
      mark_(FirstMark(source.buffered(), 0)),
      texts_(std::min(threads * kPiecesPerThread, kMaxPieces)) {
  if (!mark_) Fail(true);
}

size_t ParallelDecoder::Read(std::span<char> buffer) {
  Advance(true);
  return output_.Read(buffer);
}

// Goes on until there is output or the end has come. Returns false if it gave up for lack of input.
bool ParallelDecoder::Advance(bool may_wait) {
  while (output_.is_read() && mark_) {
    if (next_piece_ == pieces_.size() && !DecodeMore(may_wait)) return false;
    TakePiece();
  }
  return true;
}

bool ParallelDecoder::DecodeMore(bool may_wait) {
  source_.Skip(mark_->bit / 8);
  mark_->bit %= 8;
  pieces_.clear();
  next_piece_ = 0;
  for (auto mark = mark_; mark && pieces_.size() < texts_.size(); mark = pieces_.back().next) {
    const std::optional<Piece> piece = Delimit(*mark, may_wait && pieces_.empty());
    if (!piece) break;
    pieces_.push_back(*piece);
  }
  if (pieces_.empty() && !may_wait) return false;
  if (pieces_.empty()) Fail(mark_->ends_stream || IsPrefix(source_.buffered(), mark_->bit));

  const auto is_block = [](const Piece& piece) { return !piece.mark.ends_stream; };
  const auto decode = [&](size_t i, int worker) {
    Piece& piece = pieces_[i];
    piece.sound = is_block(piece) && decoders_[worker].Decode(source_.buffered(), piece.mark.bit,
                                                              piece.next->bit, texts_[i]);
  };
  if (std::count_if(pieces_.begin(), pieces_.end(), is_block) > 1) {
    if (!pool_) pool_.emplace(decoders_.size());
    pool_->For(pieces_.size(), decode);
  } else {
    for (size_t i = 0; i < pieces_.size(); ++i) decode(i, 0);
  }
  return true;
}

std::optional<ParallelDecoder::Piece> ParallelDecoder::Delimit(Mark mark, bool may_wait) {
  if (!mark.ends_stream) {
    const auto next = FindEnd(mark.bit, mark.bit + kMarkBits, may_wait);
    return next ? std::optional(Piece{mark, next}) : std::nullopt;
  }
  const size_t after = ByteAfterEnd(mark);
  while (source_.buffered().size() < after) {
    if (!Fill(may_wait)) return std::nullopt;
  }
  return Piece{mark, FirstMark(source_.buffered(), after)};
}

std::optional<Mark> ParallelDecoder::FindEnd(size_t begin_bit, size_t from_bit, bool may_wait) {
  do {
    if (const auto mark = FindMark(source_.buffered(), from_bit)) return mark;
    from_bit = std::max(from_bit, 8 * source_.buffered().size() - kMarkBits);
  } while (from_bit - begin_bit < kMaxBlockBits && Fill(may_wait));
  return std::nullopt;
}

void ParallelDecoder::TakePiece() {
  Piece piece = pieces_[next_piece_];
  std::string& text = texts_[next_piece_++];
  const uint32_t checksum = Checksum(source_.buffered(), piece.mark.bit);
  if (piece.mark.ends_stream) {
    if (std::exchange(stream_checksum_, 0) != checksum) Fail(false);
    if (!piece.next) source_.Skip(ByteAfterEnd(piece.mark));
  } else {
    if (!piece.sound) ExtendPastFalseMarks(piece, text);
    stream_checksum_ = std::rotl(stream_checksum_, 1) ^ checksum;
    output_ = RunExpander(text);
  }
  mark_ = piece.next;
}

void ParallelDecoder::ExtendPastFalseMarks(Piece& piece, std::string& text) {
  pieces_.resize(next_piece_);  // The later ones were cut at a mark that was none.
  for (int skipped = 0; skipped < kMaxFalseMarks; ++skipped) {
    piece.next = FindEnd(piece.mark.bit, piece.next->bit + 1, true);
    if (!piece.next) break;
    if (decoders_[0].Decode(source_.buffered(), piece.mark.bit, piece.next->bit, text)) return;
  }
  Fail(!piece.next && IsPrefix(source_.buffered(), piece.mark.bit));
}

void ParallelDecoder::Fail(bool truncated) const {
  throw IoError(name_, truncated ? "truncated: the bzip2 data ends early"
                                 : "corrupt bzip2 data: integrity check failed");
}

}  // namespace latent::io::bzip2
