#include "lib/hmm/answers.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "formats/bytes.h"

namespace latent::hmm {

void Answers::Write(const formats::SequenceName& name, std::span<const State> path, double score,
                    double likelihood) {
  if (options_.on_scores) current_.name = name;
  writer_.Begin(name);
  writer_.Append(path);
  End(path.size(), score, likelihood);
}

void Answers::Begin(const formats::SequenceName& name) {
  current_.name = name;
  writer_.Begin(name);
}

void Answers::Append(std::span<const State> states) {
  if (options_.on_error == data::OnError::kFail) return writer_.Append(states);
  if (!held_) held_.emplace(kBytesInMemory, options_.temp_dir);
  held_->Append(formats::AsBytes(states));
}

void Answers::Reject(std::string_view file, uint64_t index, bool is_unknown_symbol) {
  const data::DataError error = data::SequenceError(
      file, current_.name, index,
      is_unknown_symbol ? "unknown symbol"
                        : "impossible: no path through the model produces this symbol here");
  if (options_.on_error == data::OnError::kFail) {
    options_.flush();  // The sequences before this one have their answers.
    throw data::DataError(error);
  }
  skipped_.Add(error.what());
  is_rejected_ = true;
  held_.reset();
}

void Answers::End(uint64_t length, double score, double likelihood) {
  if (held_) WriteHeldStates();
  if (options_.on_scores) {
    current_.length = length;
    current_.path = is_rejected_ ? kImpossible : score;
    current_.likelihood = is_rejected_ ? kImpossible : likelihood;
    options_.on_scores(current_);
  }
  writer_.End();
  is_rejected_ = false;
  ++sequences_;
  symbols_ += length;
}

void Answers::Report(data::Observer& observer) const {
  skipped_.RefuseIfAll(sequences_);
  skipped_.Report(observer, "sequences skipped");
  observer.Note(fmt::format("decoded {} symbols in {} sequences", symbols_, sequences_));
}

void Answers::WriteHeldStates() {
  constexpr uint64_t kStep = 256 << 10;
  std::vector<State> states;
  for (uint64_t offset = 0; offset < held_->size(); offset += kStep) {
    const size_t bytes = std::min(kStep, held_->size() - offset);
    states.resize(bytes / sizeof(State));
    held_->ReadAt(offset, {reinterpret_cast<char*>(states.data()), bytes});
    writer_.Append(states);
  }
  held_.reset();
}

}  // namespace latent::hmm
