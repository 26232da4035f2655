#include "lib/hmm/decode/path_writer.h"

#include <fmt/format.h>

#include <vector>

namespace latent::hmm {

void PathWriter::Write(const formats::SequenceName& name, std::span<const State> path,
                       const formats::SequenceScores& scores) {
  writer_.Begin(name);
  writer_.Append(path);
  End(path.size(), scores);
}

void PathWriter::Begin(const formats::SequenceName& name) {
  name_ = name;
  writer_.Begin(name);
}

void PathWriter::Append(std::span<const State> states) {
  if (!options_.errors.skips()) return writer_.Append(states);
  if (!states.empty()) held_.Push(states);
}

void PathWriter::Reject(std::string_view file, uint64_t index, bool is_bad_symbol) {
  constexpr std::string_view kNoPath =
      "impossible: no path through the model produces this symbol here";
  // Only the first message is shown, and if a bad symbol caused that, none came before it.
  const data::DataError error =
      reader_.ErrorAt(file, name_, index, is_bad_symbol ? reader_.first_fault() : kNoPath);
  // The sequences before this one have their answers.
  if (!options_.errors.skips()) options_.flush();
  skipped_.SkipOrFail(error, options_.errors.on_error);
  is_rejected_ = true;
  held_.Clear();
}

void PathWriter::End(uint64_t length, formats::SequenceScores scores) {
  if (!held_.empty()) WriteHeldStates();
  if (is_rejected_) {
    if (scores.path) scores.path = kImpossible;
    scores.likelihood = kImpossible;
  } else {
    skipped_.AddGood();
  }
  if (options_.scores) writer_.Score(scores);
  writer_.End();
  is_rejected_ = false;
  ++sequences_;
  symbols_ += length;
}

void PathWriter::Report(data::Observer& observer) const {
  skipped_.Conclude(options_.errors, observer, "sequences");
  observer.Note(fmt::format("decoded {} symbols in {} sequences", symbols_, sequences_));
}

void PathWriter::WriteHeldStates() {
  SpooledStack in_order(options_.temp_dir);
  std::vector<State> states;
  while (!held_.empty()) {
    held_.Pop(states);
    in_order.Push(states);
  }
  while (!in_order.empty()) {
    in_order.Pop(states);
    writer_.Append(states);
  }
}

}  // namespace latent::hmm
