// Checkpoints of training in one file, which each replaces whole.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <utility>

#include "lib/data/context.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/fasttext/train/job/checkpoints.h"
#include "lib/io/output.h"

namespace latent::fasttext {

class CheckpointFile final : public Checkpoints {
 public:
  CheckpointFile(std::string path, double seconds_between, data::Context& context)
      : path_(std::move(path)), between_(seconds_between), context_(context) {}

  void Resume(const State& fresh, const std::function<void(const State&)>& restore) override {
    last_ = Clock::now();
    if (!std::filesystem::exists(path_)) return;
    const io::MappedFile file = data::OpenBinary(path_, context_, formats::kFastTextCheckpoint);
    const State saved = data::InFile(
        file.name(), [&] { return formats::ParseFastTextCheckpoint(file.bytes(), fresh); });
    restore(saved);
    context_.observer().Note("resuming from " + path_ + " after " +
                             std::to_string(saved.head.examples) + " examples");
  }

  bool IsDue() const override { return Clock::now() - last_ >= between_; }

  void Save(const State& state) override {
    io::Output output(path_, context_);
    formats::WriteFastTextCheckpoint(state, output.sink());
    output.Commit();
    last_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string path_;
  std::chrono::duration<double> between_;
  data::Context& context_;
  Clock::time_point last_;
};

}  // namespace latent::fasttext
