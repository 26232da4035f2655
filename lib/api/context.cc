#include "lib/api/context.h"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "lib/data/context.h"
#include "lib/parallel/resources.h"

namespace latent {

struct Context::Impl final : data::Observer {
  explicit Impl(Options options)
      : on_progress(std::move(options.on_progress)),
        on_warning(std::move(options.on_warning)),
        context(options.threads, this) {
    if (options.threads < 1 || options.threads > parallel::kMaxThreads) {
      throw std::invalid_argument(
          fmt::format("threads must be from 1 to {}", parallel::kMaxThreads));
    }
    context.temp_dir = std::move(options.temp_dir);
    context.memory.max_bytes = options.max_memory;
  }

  void Advance(const data::Progress& progress) override {
    if (on_progress)
      on_progress(
          {progress.phase, progress.done, progress.unit, progress.fraction, progress.detail});
  }

  void Warn(std::string_view message) override {
    if (on_warning) on_warning(message);
  }

  std::function<void(const Progress&)> on_progress;
  std::function<void(std::string_view)> on_warning;
  data::Context context;
};

int Context::UsableCpus() { return parallel::UsableCpus(); }

Context::Context() : Context(Options()) {}
Context::Context(Options options) : impl_(std::make_unique<Impl>(std::move(options))) {}
Context::~Context() = default;

data::Context& Context::internal() const { return impl_->context; }

}  // namespace latent
