// Decodes bzip2 on one thread or several, a few blocks for each at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/io/bzip2/block.h"
#include "lib/io/bzip2/marks.h"
#include "lib/io/bzip2/runs.h"
#include "lib/io/source.h"
#include "lib/parallel/thread_pool.h"

namespace latent::io::bzip2 {

// Its threads work only during its calls. No byte is handed out before its block's checksum has
// been checked, and no decodable block is held back to wait for more input.
class ParallelDecoder {
 public:
  static constexpr size_t kBytesPerThread = 14 << 20;

  // `source` is at the header of a stream, and outlives this.
  ParallelDecoder(BufferedSource& source, std::string name, int threads);

  // Returns 0 at the end of a stream, unless the next one had already arrived and is bzip2 too.
  // `source` is then at the first byte after that end. Bad data is an IoError.
  size_t Read(std::span<char> buffer);

  // Decodes what has arrived, to see whether Read would have to wait for another process.
  bool Ready() { return Advance(false) && (!output_.is_read() || source_.Ready()); }

 private:
  // From one mark to the next. Positions count from the start of the source's buffer.
  struct Piece {
    Mark mark;
    std::optional<Mark> next;  // None after the last stream.
    bool sound = false;
  };

  bool Advance(bool may_wait);
  bool DecodeMore(bool may_wait);
  std::optional<Piece> Delimit(Mark mark, bool may_wait);
  std::optional<Mark> FindEnd(size_t begin_bit, size_t from_bit, bool may_wait);
  bool Fill(bool may_wait) { return (may_wait || source_.ReadyToFill()) && source_.Fill(); }
  void TakePiece();
  void ExtendPastFalseMarks(Piece& piece, std::string& text);
  [[noreturn]] void Fail(bool truncated) const;

  BufferedSource& source_;
  std::string name_;
  std::vector<BlockDecoder> decoders_;        // One for each thread.
  std::optional<parallel::ThreadPool> pool_;  // Started once there are two blocks to share.
  std::optional<Mark> mark_;                  // The first whose piece has not been taken.
  uint32_t stream_checksum_ = 0;
  std::vector<Piece> pieces_;
  std::vector<std::string> texts_;  // Of each piece.
  size_t next_piece_ = 0;
  RunExpander output_;
};

}  // namespace latent::io::bzip2
