// Stands between a decoder and its writer, and deals with the sequences that no path can produce.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/viterbi/spooled_stack.h"

namespace latent::hmm {

// Takes Begin, any number of Writes or Holds, and End, for each sequence.
class PathWriter {
 public:
  static constexpr size_t kBytesInMemory = 1 << 20;  // The most that held states take.

  PathWriter(const Model& model, BatchSource& source, formats::SequenceWriter& writer,
             const DecodeOptions& options, data::Context& context)
      : bad_symbol_(model.parameters().symbols.size() + 1),
        unit_(UnitOf(model.width())),
        label_of_state_(options.uses_labels ? model.label_of_state() : std::span<const State>()),
        source_(source),
        writer_(writer),
        options_(options),
        context_(context),
        held_(context.temp_dir) {}

  void Begin(const formats::SequenceName& name) { writer_.Begin(name); }
  // For a sequence that is known to be possible, with labels if those are used.
  void Write(std::span<const State> labels, std::span<const float> confidences) {
    writer_.Append(labels, confidences);
  }
  // The same, with states in any case.
  void WritePath(std::span<const State> states, std::span<const float> confidences = {}) {
    if (label_of_state_.empty()) return Write(states, confidences);
    labels_.clear();
    for (const State state : states) labels_.push_back(label_of_state_[state]);
    Write(labels_, confidences);
  }
  // For one that may yet be skipped, in which case none of its states may be written.
  void Hold(std::span<const State> states) {
    if (!source_.skips()) return WritePath(states);
    if (!states.empty()) held_.Push(states);
  }

  // This stands for calls that a helper of the writer has taken; see SequenceWriter::MakeHelper.
  void Adopt(std::string_view bytes, uint64_t ended_sequences = 0, uint64_t their_frames = 0) {
    writer_.Adopt(bytes);
    sequences_ += ended_sequences;
    frames_ += their_frames;
  }

  // The source could not read this symbol.
  void Fail(const SymbolPlace& place, const formats::JobError& fault) {
    options_.flush();
    source_.Fail(place, fault);
  }

  // No path produces the first of these frames. If the source skips the sequence, it still needs
  // its End.
  void Reject(const SymbolPlace& place, Frames frames) {
    if (!source_.skips()) options_.flush();  // The sequences before this one have their answers.
    source_.Reject(place, frames.width() == 1 && frames.words()[0] == bad_symbol_);
    is_rejected_ = true;
    held_.Clear();
  }
  bool is_rejected() const { return is_rejected_; }

  // The scores of a sequence that was rejected become impossible.
  void End(uint64_t length, formats::SequenceScores scores) {
    if (!held_.empty()) WriteHeldStates();
    if (std::exchange(is_rejected_, false)) {
      if (scores.path) scores.path = kImpossible;
      scores.likelihood = kImpossible;
    }
    writer_.End(options_.scores ? std::optional(scores) : std::nullopt);
    ++sequences_;
    frames_ += length;
  }

  void Report() const {
    context_.observer().Note(
        fmt::format("decoded {} {} in {} sequences", frames_, unit_, sequences_));
  }

 private:
  void WriteHeldStates() {
    SpooledStack in_order(context_.temp_dir);
    std::vector<State> states;
    while (!held_.empty()) {
      held_.Pop(states);
      in_order.Push(states);
    }
    while (!in_order.empty()) {
      in_order.Pop(states);
      WritePath(states);
    }
  }

  Symbol bad_symbol_;
  std::string_view unit_;
  std::span<const State> label_of_state_;
  std::vector<State> labels_;
  BatchSource& source_;
  formats::SequenceWriter& writer_;
  const DecodeOptions& options_;
  data::Context& context_;
  SpooledStack held_;
  bool is_rejected_ = false;
  uint64_t sequences_ = 0;
  uint64_t frames_ = 0;
};

}  // namespace latent::hmm
