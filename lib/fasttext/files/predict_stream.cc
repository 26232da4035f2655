#include "lib/fasttext/files/predict_stream.h"

#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <memory_resource>
#include <utility>

#include "formats/fields.h"
#include "lib/data/record_reader.h"
#include "lib/fasttext/predict/predictor.h"
#include "lib/parallel/pipeline.h"

namespace latent::fasttext {
namespace {

struct Job {
  struct Kept {
    size_t file;  // In a split.
    size_t end;   // Of its record in `kept`.
  };

  data::RecordBlock block;
  data::ErrorCounter errors;
  std::exception_ptr failure;  // Why the answers stop before the block does.
  size_t bytes = 0;            // Of the texts.
  std::string kept;
  std::vector<Kept> kept_records;  // Only under a selection.
  std::string rejected;
};

// One thread's part: from a block of input to the bytes of its output.
class Worker {
 public:
  Worker(const Classifier& classifier, const PredictOptions& options,
         const data::RecordReader& reader, const AnswerWriter& writer,
         const Destinations& destinations, Predictor& predictor)
      : classifier_(classifier),
        options_(options),
        writer_(writer),
        destinations_(destinations),
        parser_(reader.MakeParser()),
        predictor_(predictor),
        files_textless_(options.selection != nullptr && options.selection->keeps_every_label() &&
                        destinations.kept == nullptr && destinations.rejects == nullptr) {}

  void Work(Job& job) {
    job.kept.clear();
    job.kept_records.clear();
    job.rejected.clear();
    if (job.block.opens_inputs) {
      job.rejected = writer_.Header(*job.block.layout);
      if (destinations_.kept != nullptr) job.kept = job.rejected;
    }
    // Labelling lines, the commonest job, needs nothing of a record but its text.
    const bool only_texts = writer_.writes_only_labels(*job.block.layout);
    Read(job, only_texts);
    classifier_.model().Populate(bytes_ += job.bytes);
    predictor_.Predict(texts_, [&](size_t index, std::span<const Prediction> predictions) {
      if (!only_texts) return Route(job, index, predictions);
      // A skipped line has no text at all. Its answer is empty, so that later ones stay in place.
      if (texts_[index].data() != nullptr) writer_.AppendList(job.kept, predictions);
      job.kept += '\n';
    });
    if (destinations_.kept != nullptr) destinations_.kept->Pack(job.kept);
    if (destinations_.rejects != nullptr) destinations_.rejects->Pack(job.rejected);
  }

 private:
  struct Item {
    data::Record record;
    bool is_bad;
  };

  // A copy that lives until the next block is read.
  std::string_view Store(std::string_view text) {
    char* copy = static_cast<char*>(storage_.allocate(text.size() + 1, 1));
    return {copy, text.copy(copy, text.size())};
  }

  void Read(Job& job, bool only_texts) {
    const bool is_lines = job.block.layout->kind == data::RecordLayout::Kind::kLines;
    const bool writes_ids = writer_.writes_ids(*job.block.layout);
    const auto add = [&](const data::Record& record, bool is_bad) {
      if (only_texts && is_bad) {
        job.rejected.append(record.raw).append(record.line_end);
        texts_.emplace_back();
        return;
      }
      if (!only_texts) items_.push_back({record, is_bad});
      if (writes_ids)
        items_.back().record.id = {record.id.type, Store(record.id.raw), Store(record.id.text)};
      std::string_view text = record.text;
      if (options_.cleaning.any()) {
        cleaned_.clear();
        AppendCleaned(cleaned_, text, options_.cleaning);
        text = cleaned_;
      }
      texts_.push_back(is_lines && !options_.cleaning.any() ? text : Store(text));
      job.bytes += text.size() + 1;
    };
    items_.clear();
    texts_.clear();
    storage_.release();
    job.bytes = 0;
    job.failure = nullptr;
    try {
      job.errors = parser_.Parse(
          job.block, [&](const data::Record& record) { add(record, false); },
          [&](const data::Record& record) { add(record, true); });
    } catch (const data::DataError&) {
      job.failure = std::current_exception();
    }
  }

  void Route(Job& job, size_t index, std::span<const Prediction> predictions) const {
    const auto& [record, is_bad] = items_[index];
    if (is_bad) {
      job.rejected.append(record.raw).append(record.line_end);
      return;
    }
    const bool has_text = !formats::Stripped(texts_[index]).empty();
    const Selection* selection = options_.selection;
    if (selection == nullptr)
      return writer_.Append(job.kept, *job.block.layout, record, has_text, predictions);
    const bool is_kept = has_text ? selection->Keeps(predictions) : files_textless_;
    if (!is_kept && destinations_.rejects == nullptr) return;
    writer_.Append(is_kept ? job.kept : job.rejected, *job.block.layout, record, has_text,
                   selection->Listed(predictions));
    const size_t file =
        has_text && is_kept ? predictions.front().label : classifier_.names().size();
    if (is_kept) job.kept_records.push_back({file, job.kept.size()});
  }

  const Classifier& classifier_;
  const PredictOptions& options_;
  const AnswerWriter& writer_;
  const Destinations& destinations_;
  data::RecordParser parser_;
  Predictor& predictor_;
  bool files_textless_;  // A split that holds nothing else back has a file for these records too.
  std::vector<Item> items_;
  std::vector<std::string_view> texts_;
  std::string cleaned_;
  std::pmr::monotonic_buffer_resource storage_{256 << 10};
  uint64_t bytes_ = 0;
};

// Each file of a split opens with the header, if there is one.
void WriteSplit(const Job& job, io::OutputSet& files, std::string_view header) {
  size_t start = 0;
  for (const auto& [file, end] : job.kept_records) {
    if (!files.is_written(file)) files.Write(file, header);
    files.Write(file, {&job.kept[start], end - start});
    start = end;
  }
}

}  // namespace

void PredictStream(const Classifier& classifier, const PredictOptions& options,
                   const Destinations& destinations, data::Context& context) {
  data::Observer& observer = context.observer();
  const auto start = std::chrono::steady_clock::now();
  const bool filters = options.selection != nullptr;
  AnswerWriter writer(classifier.names(), options.query, options.inputs, options.answers, filters);
  Query query = options.query;
  query.needs_probabilities = writer.needs_probabilities();
  if (filters) options.selection->Check(query, classifier.sums_to_one());
  if (filters) options.selection->Shape(query);
  parallel::ThreadPool& pool = context.pool();
  data::RecordRequest request{.text_prefix = classifier.names().prefix(),
                              .block_bytes = BlockBytes(classifier, pool.size()),
                              .block_lines = MaxTextsInBlock(classifier, query)};
  writer.Shape(request);
  data::RecordReader reader(options.inputs, context, request);

  Predictors predictors(classifier, query, options.exact, pool.size());
  std::vector<std::unique_ptr<Worker>> workers(pool.size());  // Each is made when first needed.
  bool is_settled = false;
  io::OutputSet* split = nullptr;
  std::string header;
  const char* unit = options.inputs.fields.empty() ? "lines" : "records";
  data::ErrorCounter records;
  uint64_t kept = 0;
  uint64_t bytes = 0;

  const auto read = [&](Job& job) {
    if (!reader.Next(job.block)) return false;
    if (!job.block.unreadable && !std::exchange(is_settled, true)) {
      split = destinations.settle(writer.Settle(*job.block.layout));
      header = writer.Header(*job.block.layout);
    }
    return true;
  };
  const auto work = [&](Job& job, int worker) {
    if (!workers[worker])
      workers[worker] = std::make_unique<Worker>(classifier, options, reader, writer, destinations,
                                                 predictors[worker]);
    workers[worker]->Work(job);
  };
  const auto write = [&](Job& job) {
    if (destinations.kept != nullptr) destinations.kept->WritePacked(job.kept);
    if (destinations.rejects != nullptr) destinations.rejects->WritePacked(job.rejected);
    if (!job.kept_records.empty() && split != nullptr) WriteSplit(job, *split, header);
    if (job.failure) std::rethrow_exception(job.failure);
    records.Merge(job.errors);
    kept += job.kept_records.size();
    bytes += job.bytes;
    observer.Advance({"labelling", records.good(), unit, job.block.lines.fraction});
  };
  parallel::RunPipeline<Job>(pool, {read, work, write});
  if (!is_settled) {
    destinations.settle(options.answers.named.value_or(
        options.inputs.fields.empty() ? data::FileFormat::kText : data::FileFormat::kJson));
  }
  records.Conclude(options.inputs.errors, observer, unit);

  const uint64_t all = records.good() + records.count();
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  observer.Note(fmt::format(
      "{0} {1}{2}, {3} close calls scored exactly; {4:.3f} s, {5:.0f} {1}/s, {6:.1f} MB/s of text",
      all, unit, filters ? fmt::format(", {} kept, {} rejected", kept, all - kept) : "",
      predictors.rescored(), seconds, all / seconds, bytes / 1e6 / seconds));
}

}  // namespace latent::fasttext
