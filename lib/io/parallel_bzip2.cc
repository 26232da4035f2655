#include "lib/io/parallel_bzip2.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/io/descriptor.h"

namespace latent::io {
namespace {

constexpr int kPiecesPerThread = 4;
constexpr int kMostPieces = 32;
constexpr size_t kLongestBlockBits = 20'000'000;  // 900,000 codes of 20 bits, and their tables.
constexpr int kMostFalseMarks = 16;

size_t ByteAfterEnd(Bzip2Mark end) {
  return (end.bit + kBzip2MarkBits + kBzip2ChecksumBits + 7) / 8;
}

}  // namespace

ParallelBzip2::ParallelBzip2(BufferedSource& source, std::string name, int threads)
    : source_(source),
      name_(std::move(name)),
      threads_(std::min(threads, kMostPieces)),
      mark_(FirstBzip2Mark(source.buffered(), 0)),
      contents_(std::min(threads_ * kPiecesPerThread, kMostPieces)) {
  if (!mark_) Fail(true);
}

size_t ParallelBzip2::Read(std::span<char> buffer) {
  Advance(true);
  return HasOutput() ? output_->Read(buffer) : 0;
}

// Goes on until there is output or the end has come. Returns false if it gave up for lack of input.
bool ParallelBzip2::Advance(bool may_wait) {
  while (!HasOutput() && mark_) {
    if (next_piece_ == pieces_.size() && !DecodeMore(may_wait)) return false;
    TakePiece();
  }
  return true;
}

bool ParallelBzip2::DecodeMore(bool may_wait) {
  source_.Skip(mark_->bit / 8);
  mark_->bit %= 8;
  pieces_.clear();
  output_ = nullptr;
  next_piece_ = 0;
  for (auto mark = mark_; mark && pieces_.size() < contents_.size(); mark = pieces_.back().next) {
    const std::optional<Piece> piece = Delimit(*mark, may_wait && pieces_.empty());
    if (!piece) break;
    pieces_.push_back(*piece);
  }
  if (pieces_.empty() && !may_wait) return false;
  if (pieces_.empty()) Fail(mark_->ends_stream || IsBzip2Prefix(source_.buffered(), mark_->bit));

  const auto is_block = [](const Piece& piece) { return !piece.mark.ends_stream; };
  const auto decode = [&](size_t i, int /*worker*/) {
    Piece& piece = pieces_[i];
    piece.sound = is_block(piece) && DecodeBzip2Block(source_.buffered(), piece.mark.bit,
                                                      piece.next->bit, contents_[i]);
  };
  if (std::count_if(pieces_.begin(), pieces_.end(), is_block) > 1) {
    if (!pool_) pool_.emplace(threads_);
    pool_->For(pieces_.size(), decode);
  } else {
    for (size_t i = 0; i < pieces_.size(); ++i) decode(i, 0);
  }
  return true;
}

std::optional<ParallelBzip2::Piece> ParallelBzip2::Delimit(Bzip2Mark mark, bool may_wait) {
  if (!mark.ends_stream) {
    const auto next = FindEnd(mark.bit, mark.bit + kBzip2MarkBits, may_wait);
    return next ? std::optional(Piece{mark, next}) : std::nullopt;
  }
  const size_t after = ByteAfterEnd(mark);
  while (source_.buffered().size() < after) {
    if (!Fill(may_wait)) return std::nullopt;
  }
  return Piece{mark, FirstBzip2Mark(source_.buffered(), after)};
}

std::optional<Bzip2Mark> ParallelBzip2::FindEnd(size_t begin_bit, size_t from_bit, bool may_wait) {
  do {
    if (const auto mark = FindBzip2Mark(source_.buffered(), from_bit)) return mark;
    from_bit = std::max(from_bit, 8 * source_.buffered().size() - kBzip2MarkBits);
  } while (from_bit - begin_bit < kLongestBlockBits && Fill(may_wait));
  return std::nullopt;
}

void ParallelBzip2::TakePiece() {
  Piece piece = pieces_[next_piece_];
  RunBuffer& contents = contents_[next_piece_++];
  const uint32_t checksum = Bzip2Checksum(source_.buffered(), piece.mark.bit);
  if (piece.mark.ends_stream) {
    if (std::exchange(stream_checksum_, 0) != checksum) Fail(false);
    if (!piece.next) source_.Skip(ByteAfterEnd(piece.mark));
  } else {
    if (!piece.sound) ExtendPastFalseMarks(piece, contents);
    stream_checksum_ = std::rotl(stream_checksum_, 1) ^ checksum;
    output_ = &contents;
  }
  mark_ = piece.next;
}

void ParallelBzip2::ExtendPastFalseMarks(Piece& piece, RunBuffer& contents) {
  pieces_.resize(next_piece_);  // The later ones were cut at a mark that was none.
  for (int skipped = 0; skipped < kMostFalseMarks; ++skipped) {
    piece.next = FindEnd(piece.mark.bit, piece.next->bit + 1, true);
    if (!piece.next) break;
    if (DecodeBzip2Block(source_.buffered(), piece.mark.bit, piece.next->bit, contents)) return;
  }
  Fail(!piece.next && IsBzip2Prefix(source_.buffered(), piece.mark.bit));
}

void ParallelBzip2::Fail(bool truncated) const {
  throw IoError(name_, truncated ? "truncated: the bzip2 data ends early"
                                 : "corrupt bzip2 data: integrity check failed");
}

}  // namespace latent::io
