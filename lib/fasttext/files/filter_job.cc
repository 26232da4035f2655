#include "lib/fasttext/files/filter_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <numeric>
#include <thread>

#include "lib/data/digest.h"
#include "lib/data/mirrored_shard.h"
#include "lib/io/output_folder.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

using Count = Tally::Count;

// A block is compressed by itself, so its size must not depend on the number of threads.
Labelling::Options LabellingOf(const FilterOptions& options) {
  return {.stages = options.stages,
          .inputs = options.inputs,
          .block_bytes = 1 << 20,
          .exact = options.exact,
          .tallies_findings = true,
          .split_stage = options.split_stage.value_or(0)};
}

// Covers all that decides what is written for a shard, and no path.
uint64_t DigestOfJob(const FilterOptions& options, const VerdictWriter& writer,
                     parallel::ThreadPool& pool) {
  constexpr int kRevision = 1;  // A change that mends what is written raises it.
  data::Digest digest;
  digest.Add(fmt::format("{} {} {} {} {}", kRevision, options.exact,
                         options.split_stage.value_or(SIZE_MAX), options.inputs.encoding,
                         writer.Fingerprint()));
  for (const std::string& field : options.inputs.fields) digest.Add(field);
  for (const Stage& stage : options.stages) {
    const auto& [lowercase, normalize, unicode_breaks] = stage.cleaning;
    digest.Add(fmt::format("{} {} {} {} {} {} {}", lowercase, normalize, unicode_breaks,
                           stage.list_above.value_or(-1), static_cast<int>(stage.unit), stage.drops,
                           stage.selection->Fingerprint()));
    digest.Add(stage.classifier->model().file_bytes(), pool);
  }
  return digest.value();
}

class TreeJob {
 public:
  TreeJob(const FilterOptions& options, const data::Mirror& mirror, data::Context& context)
      : options_(options),
        mirror_(mirror),
        context_(context),
        writer_(options.stages, options.inputs, options.fields, mirror.has_rejects()),
        labelling_(LabellingOf(options), writer_, context),
        digest_(DigestOfJob(options, writer_, context.pool())),
        jobs_(parallel::PipelineDepth(context.pool())),
        shards_(mirror.inputs().size()) {
    for (const data::MirrorInput& input : mirror.inputs()) all_bytes_ += input.bytes;
  }

  // A shard that another process is working on is tried again, until one of the two has finished
  // it.
  FilterTotals Run() {
    std::vector<size_t> waiting(shards_.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    context_.totals = totals_.tally.Totals();
    while (true) {
      parallel::RunStreams(
          context_.pool(), waiting.size(),
          {.read = [&](size_t i, size_t slot) { return Read(waiting[i], jobs_[slot]); },
           .work =
               [&](size_t i, size_t slot, int worker) {
                 labelling_.Work(*shards_[waiting[i]]->stream, jobs_[slot], worker);
               },
           .write = [&](size_t i, size_t slot) { Write(*shards_[waiting[i]], jobs_[slot]); },
           .finish = [&](size_t i,
                         const std::exception_ptr& error) { Finish(waiting[i], error); }});
      waiting = std::exchange(put_off_, {});
      if (waiting.empty()) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    // Unmapping the buffers of many threads would take one of them a twentieth of the job.
    context_.pool().For(jobs_.size(), [&](size_t slot, int /*worker*/) {
      const Labelling::Job freed = std::move(jobs_[slot]);
    });
    labelling_.ReleaseWorkers();
    Conclude();
    return std::move(totals_);
  }

 private:
  struct Shard {
    Shard(const data::Mirror& mirror, const data::MirrorInput& input, uint64_t job,
          io::Context& context)
        : files(mirror, input, job, context) {}

    data::MirroredShard files;
    io::Context reading;
    data::RecordOutputs outputs;
    std::optional<LabelledStream> stream;  // Unless there is nothing to do.
    double bytes_shown = 0;
  };

  bool Read(size_t index, Labelling::Job& job) {
    if (!shards_[index]) Open(index);
    Shard& shard = *shards_[index];
    if (!shard.stream || !labelling_.Read(*shard.stream, job)) return false;
    shard.files.DigestUpTo(job.block.lines.fraction.value_or(0));
    return true;
  }

  void Open(size_t index) {
    const data::MirrorInput& input = mirror_.inputs()[index];
    Shard& shard = *(shards_[index] = std::make_unique<Shard>(mirror_, input, digest_, context_));
    if (shard.files.is_locked_by_another()) return;
    try {
      shard.files.OpenInput();
    } catch (const io::IoError& error) {
      shard.files.RefuseOtherInput();
      throw UnreadableInput(error);
    }
    // What was skipped then is an error now, unless it may be skipped again.
    if (shard.files.CheckFinished() && IsTolerable(Tally::FromBytes(shard.files.receipt().counts)))
      return;

    shard.files.RefuseOtherInput();
    const size_t at_once = std::min<size_t>(shards_.size(), context_.threads);
    OpenOutputs(shard, io::MaxUnnamedDrafts() / at_once);
    data::RecordInputs inputs = options_.inputs;
    inputs.paths = {input.path};
    inputs.shard = {};
    shard.reading.threads = context_.threads / at_once;
    shard.stream.emplace(
        LabelledStream{{inputs, shard.reading, labelling_.request()}, shard.outputs});
  }

  bool IsTolerable(const Tally& tally) const {
    const double skipped = tally[{Count::kSkipped}];
    const double all = skipped + tally[{Count::kKept}] + tally[{Count::kRejected}];
    const data::ErrorPolicy& policy = options_.inputs.errors;
    return skipped == 0 || (policy.skips() && skipped / all <= policy.max_skipped);
  }

  void OpenOutputs(Shard& shard, size_t max_unnamed_drafts) const {
    if (mirror_.has_rejects()) shard.outputs.rejects.emplace(shard.files.OpenRejects());
    if (!options_.split_stage) {
      shard.outputs.kept.emplace(shard.files.OpenKept());
      return;
    }
    const LabelNames& names = options_.stages[*options_.split_stage].classifier->names();
    const auto open = [&](size_t part, bool is_named) {
      return shard.files.OpenKept(PartName(names, part), is_named);
    };
    shard.outputs.split = {open, shard.files.compression(), max_unnamed_drafts};
  }

  void Write(Shard& shard, const Labelling::Job& job) {
    Labelling::Write(*shard.stream, job);
    const std::lock_guard lock(mutex_);
    records_ += job.errors.good();
    Advance(shard, job.block.lines.fraction.value_or(0));
  }

  void Advance(Shard& shard, double fraction) {
    const double bytes = fraction * shard.files.input().bytes;
    // Shards that were finished before take no time, and so are no part of the progress.
    if (shard.stream) {
      bytes_shown_ += bytes - std::exchange(shard.bytes_shown, bytes);
    } else {
      all_bytes_ -= bytes;
    }
    context_.observer().Advance(
        {"filtering", records_, "records", bytes_shown_ / std::max(all_bytes_, 1.0),
         fmt::format("{} of {} shards", totals_.finished + totals_.damaged.size(),
                     shards_.size())});
  }

  void Finish(size_t index, const std::exception_ptr& error) {
    const std::unique_ptr<Shard> shard = std::move(shards_[index]);
    try {
      if (error) std::rethrow_exception(error);
      if (shard->stream) Commit(*shard);
    } catch (const UnreadableInput& fault) {
      if (!options_.inputs.errors.skips()) throw;
      const std::lock_guard lock(mutex_);
      totals_.damaged[shard->files.input().name] = formats::WithRemedy(fault);
      damaged_.push_back(index);
      return Advance(*shard, 1);
    }
    const std::lock_guard lock(mutex_);
    if (shard->files.is_locked_by_another()) return put_off_.push_back(index);
    const formats::Receipt& receipt = shard->files.receipt();
    totals_.tally.Add(Tally::FromBytes(receipt.counts));
    totals_.tally.Add({Count::kInputBytes}, receipt.stamp.size);
    for (const formats::Receipt::File& file : receipt.files)
      totals_.tally.Add({Count::kKeptFileBytes}, file.size);
    if (!receipt.first_fault.empty())
      first_faults_[shard->files.input().name] = receipt.first_fault;
    context_.totals = totals_.tally.Totals();
    ++totals_.finished;
    written_ += shard->stream ? 1 : 0;
    Advance(*shard, 1);
  }

  void Commit(Shard& shard) const {
    const data::ErrorCounter& errors = shard.stream->errors;
    try {
      errors.RequireFew(options_.inputs.errors);
    } catch (const formats::JobError& error) {
      throw UnreadableInput(formats::JobError(formats::WithRemedy(error)));
    }
    shard.files.Commit(shard.outputs, shard.stream->tally.ToBytes(),
                       errors.first() ? formats::WithRemedy(*errors.first()) : "");
  }

  void Conclude() const {
    data::Observer& observer = context_.observer();
    if (const size_t damaged = damaged_.size(); damaged > 0) {
      const std::string& first = totals_.damaged.begin()->second;
      if (damaged > totals_.finished && (damaged > 1 || options_.inputs.shard.is_whole())) {
        throw formats::JobError(
            fmt::format("{} ({} of {} shards cannot be read, which is too many to skip)", first,
                        damaged, shards_.size()));
      }
      observer.Warn(fmt::format("{} (shards skipped: {})", first, damaged));
    }
    if (totals_.finished > 0) RemoveStaleFiles();
    if (!first_faults_.empty()) {
      observer.Warn(fmt::format("{} (records skipped: {})", first_faults_.begin()->second,
                                totals_.tally[{Count::kSkipped}]));
    }
    observer.Note(fmt::format("{} shards written, and {} that were finished before", written_,
                              totals_.finished - written_));
  }

  // This waits for the end, so that a mistyped flag that makes every shard unreadable removes none.
  void RemoveStaleFiles() const {
    mirror_.RemoveOrphans();
    for (const size_t index : damaged_) {
      data::MirroredShard files(mirror_, mirror_.inputs()[index], digest_, context_);
      if (!files.is_locked_by_another()) files.RemoveStaleFiles();
    }
  }

  const FilterOptions& options_;
  const data::Mirror& mirror_;
  data::Context& context_;
  VerdictWriter writer_;
  Labelling labelling_;
  uint64_t digest_;
  std::vector<Labelling::Job> jobs_;
  std::vector<std::unique_ptr<Shard>> shards_;  // Null unless it is open.

  std::mutex mutex_;  // Guards the rest.
  FilterTotals totals_;
  std::map<std::string, std::string> first_faults_;  // Of the shards that had records skipped.
  std::vector<size_t> put_off_;
  std::vector<size_t> damaged_;
  uint64_t written_ = 0;
  uint64_t records_ = 0;
  double bytes_shown_ = 0;
  double all_bytes_ = 0;
};

}  // namespace

FilterTotals FilterStream(const FilterOptions& options, data::RecordOutputs& outputs,
                          data::Context& context) {
  const VerdictWriter writer(options.stages, options.inputs, options.fields,
                             outputs.rejects.has_value());
  Labelling labelling(LabellingOf(options), writer, context);
  LabelledStream stream{{options.inputs, context, labelling.request()}, outputs};
  labelling.Run(stream);
  stream.tally.Add({Count::kInputBytes}, stream.reader.stored_bytes().value_or(0));
  return {.tally = stream.tally, .finished = 1};
}

FilterTotals FilterTree(const FilterOptions& options, const data::Mirror& mirror,
                        data::Context& context) {
  return TreeJob(options, mirror, context).Run();
}

}  // namespace latent::fasttext
