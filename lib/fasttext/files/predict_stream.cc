#include "lib/fasttext/files/predict_stream.h"

#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <utility>

#include "lib/data/line_reader.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

struct Job {
  struct Kept {
    uint32_t label;
    size_t end;  // Of its record in `kept`.
  };

  data::LineBlock block;
  uint64_t bytes_before = 0;
  RecordBatch batch;
  std::string kept;
  std::vector<Kept> kept_records;  // Only under a selection.
  std::string rejected;
  uint64_t textless = 0;  // Of the rejected.
};

Query FullQuery(const PredictOptions& options) {
  Query query = options.query;
  if (options.records.is_json()) query.needs_probabilities = true;
  if (options.selection != nullptr) options.selection->Shape(query);
  return query;
}

// One thread's part: from a block of input to the bytes of its output.
class Worker {
 public:
  Worker(const Classifier& classifier, const PredictOptions& options, Destinations destinations,
         WordCache& cache)
      : names_(classifier.names()),
        options_(options),
        destinations_(destinations),
        format_(options.records, names_, options.query.k != 1),
        predictor_(classifier, FullQuery(options), options.exact ? nullptr : &cache) {}

  uint64_t rescored() const { return predictor_.rescored(); }

  void Work(Job& job) {
    job.kept.clear();
    job.kept_records.clear();
    job.rejected.clear();
    job.textless = 0;
    format_.Read(job.block, job.batch);
    predictor_.Predict(job.batch.texts, [&](size_t index, std::span<const Prediction> predictions) {
      const Record& record = job.batch.records[index];
      Route(job, record, record.has_text ? predictions : std::span<const Prediction>());
    });
    if (destinations_.kept != nullptr) destinations_.kept->Pack(job.kept);
    if (destinations_.rejects != nullptr) destinations_.rejects->Pack(job.rejected);
  }

 private:
  void Route(Job& job, const Record& record, std::span<const Prediction> predictions) const {
    const Selection* selection = options_.selection;
    if (selection != nullptr) predictions = selection->Listed(predictions);
    if (record.malformed || (selection != nullptr && !selection->Keeps(predictions))) {
      if (destinations_.rejects != nullptr) Append(job.rejected, record, predictions);
      job.textless += !record.has_text && !record.malformed ? 1 : 0;
      return;
    }
    Append(job.kept, record, predictions);
    if (selection != nullptr)
      job.kept_records.push_back({predictions.front().label, job.kept.size()});
  }

  void Append(std::string& out, const Record& record,
              std::span<const Prediction> predictions) const {
    if (options_.records.is_json() && !record.malformed) {
      format_.AppendLabelled(out, record, predictions);
    } else if (options_.selection != nullptr || record.malformed) {
      out.append(record.line).append("\n");
    } else {
      AppendLabels(out, names_, predictions, options_.query.needs_probabilities);
    }
  }

  const LabelNames& names_;
  const PredictOptions& options_;
  Destinations destinations_;
  RecordFormat format_;
  Predictor predictor_;
};

void Deliver(const Job& job, Destinations destinations) {
  if (destinations.kept != nullptr) destinations.kept->WritePacked(job.kept);
  if (destinations.rejects != nullptr) destinations.rejects->WritePacked(job.rejected);
  if (destinations.by_label == nullptr) return;
  size_t start = 0;
  for (const Job::Kept& record : job.kept_records) {
    destinations.by_label->Write(record.label, {&job.kept[start], record.end - start});
    start = record.end;
  }
}

struct Totals {
  void Add(const Job& job) {
    records += job.batch.records.size();
    kept += job.kept_records.size();
    textless += job.textless;
    skipped.Merge(job.batch.skipped);
    invalid_utf8.Merge(job.batch.invalid_utf8);
  }

  uint64_t bytes = 0;
  uint64_t records = 0;
  uint64_t kept = 0;
  uint64_t textless = 0;
  uint64_t rescored = 0;
  data::ErrorCounter skipped;
  data::ErrorCounter invalid_utf8;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

const char* UnitOf(const PredictOptions& options) {
  return options.records.is_json() ? "records" : "lines";
}

void WarnOfSplit(const Totals& totals, Destinations destinations, data::Observer& observer) {
  if (totals.textless > 0 && destinations.rejects == nullptr) {
    observer.Warn(fmt::format("{} records without text are in no file; --rejects FILE keeps them",
                              totals.textless));
  }
  if (const std::vector<std::string> old = destinations.by_label->LeftOvers(); !old.empty()) {
    observer.Warn(
        fmt::format("{} is not from this run, which has nothing for that label (such files: {})",
                    old.front(), old.size()));
  }
}

void Report(const Totals& totals, const PredictOptions& options, data::Observer& observer) {
  totals.invalid_utf8.Report(observer, data::kInvalidUtf8Summary);
  totals.skipped.Report(observer, "lines skipped");
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - totals.start;
  const std::string split =
      options.selection == nullptr
          ? ""
          : fmt::format(", {} kept, {} rejected", totals.kept,
                        totals.records - totals.kept - totals.skipped.count());
  observer.Note(fmt::format("{0} {1}{2}, {3} scored twice; {4:.3f} s, {5:.0f} {1}/s, {6:.1f} MB/s",
                            totals.records, UnitOf(options), split, totals.rescored, time.count(),
                            totals.records / time.count(), totals.bytes / 1e6 / time.count()));
}

}  // namespace

void PredictStream(const Classifier& classifier, const std::vector<std::string>& inputs,
                   const PredictOptions& options, Destinations destinations,
                   data::Observer& observer) {
  Totals totals;
  data::LineReader reader = ReaderFor(classifier, FullQuery(options), inputs, options.shard);
  WordCache cache(WordCache::BytesFor(options.threads));
  parallel::ThreadPool pool(options.threads);
  std::vector<std::unique_ptr<Worker>> workers(
      pool.size());  // Each is made when it is first needed.

  const auto read = [&](Job& job) {
    if (!reader.Next(job.block)) return false;
    job.bytes_before = std::exchange(totals.bytes, totals.bytes + job.block.text.size());
    return true;
  };
  const auto work = [&](Job& job, int worker) {
    classifier.model().PrepareFor(job.bytes_before, job.bytes_before + job.block.text.size());
    if (!workers[worker])
      workers[worker] = std::make_unique<Worker>(classifier, options, destinations, cache);
    workers[worker]->Work(job);
  };
  const auto write = [&](Job& job) {
    Deliver(job, destinations);
    if (job.batch.error) std::rethrow_exception(job.batch.error);
    if (!options.records.is_json()) data::WarnIfJson(job.block, observer);
    totals.Add(job);
    observer.Advance({"labelling", totals.records, UnitOf(options), job.block.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});

  for (const auto& worker : workers) totals.rescored += worker ? worker->rescored() : 0;
  if (options.shard.is_whole()) totals.skipped.RefuseIfAll(totals.records);
  if (destinations.by_label != nullptr) WarnOfSplit(totals, destinations, observer);
  Report(totals, options, observer);
}

}  // namespace latent::fasttext
