#include "lib/fasttext/files/labelling.h"

#include <algorithm>
#include <memory_resource>

#include "lib/parallel/pipeline.h"

namespace latent::fasttext {

using Count = Tally::Count;

// One thread's part: from a block of input to the bytes of its output.
class Labelling::Worker {
 public:
  explicit Worker(const Labelling& labelling)
      : options_(labelling.options_),
        answers_(labelling.answers_),
        parser_(options_.inputs, labelling.request_, labelling.context_),
        cascade_(options_.stages, options_.exact) {}

  const Cascade& cascade() const { return cascade_; }

  void Work(const data::RecordOutputs& outputs, Job& job) {
    job.batches.Clear();
    job.tally = {};
    const bool needs_records = answers_.NeedsRecords(*job.block.layout);
    Parse(job, needs_records);
    const std::span<const Verdict> verdicts = cascade_.Run(texts_);
    const data::Record empty;
    auto skipped = skipped_.begin();
    for (size_t i = 0; i <= verdicts.size(); ++i) {
      for (; skipped != skipped_.end() && skipped->first == i; ++skipped) {
        answers_.AppendSkipped(job.batches, outputs.rejects ? &outputs.rejects_writer() : nullptr,
                               *job.block.layout, skipped->second);
      }
      if (i < verdicts.size())
        Route(outputs, job, needs_records ? records_[i] : empty, verdicts[i]);
    }
    CountRecords(verdicts, job);
    outputs.Pack(job.batches);
  }

 private:
  // A copy that lives until the next block is read.
  std::string_view Store(std::string_view text) {
    char* copy = static_cast<char*>(storage_.allocate(text.size() + 1, 1));
    return {copy, text.copy(copy, text.size())};
  }

  void Parse(Job& job, bool needs_records) {
    const data::RecordLayout::Kind kind = job.block.layout->kind;
    const auto add = [&](const data::Record& record) {
      texts_.push_back(kind == data::RecordLayout::Kind::kLines ? record.text : Store(record.text));
      if (!needs_records) return;
      records_.emplace_back(record).id = {record.id.type, Store(record.id.raw),
                                          Store(record.id.text)};
    };
    const auto skip = [&](const data::Record& record) {
      skipped_.emplace_back(texts_.size(), record);
    };
    records_.clear();
    texts_.clear();
    skipped_.clear();
    storage_.release();
    job.errors = {};
    job.failure = nullptr;
    try {
      job.errors = parser_.Parse(job.block, add, skip);
    } catch (const data::DataError& error) {
      job.failure = std::make_exception_ptr(UnreadableInput(error));
    }
  }

  void Route(const data::RecordOutputs& outputs, Job& job, const data::Record& record,
             const Verdict& verdict) {
    if (verdict.fault && !outputs.rejects) return;
    data::RecordBatch& out = verdict.fault   ? job.batches.rejected
                             : outputs.split ? job.batches.parts[PartOf(verdict)]
                                             : job.batches.kept;
    try {
      answers_.Append(out, verdict.fault ? outputs.rejects_writer() : outputs.kept_writer(), record,
                      verdict, scratch_);
    } catch (const formats::FormatError& error) {
      throw UnreadableInput(job.block.ErrorIn(record, error));
    }
  }

  size_t PartOf(const Verdict& verdict) const {
    const Finding& finding = verdict.findings[options_.split_stage];
    return finding.is_labelled() ? finding.ranked.front().label
                                 : options_.stages[options_.split_stage].classifier->names().size();
  }

  void CountRecords(std::span<const Verdict> verdicts, Job& job) const {
    uint64_t kept = 0;
    uint64_t bytes = 0;
    uint64_t kept_bytes = 0;
    for (size_t i = 0; i < verdicts.size(); ++i) {
      if (options_.tallies_findings) job.tally.AddFindings(verdicts[i]);
      bytes += texts_[i].size();
      kept += verdicts[i].fault ? 0 : 1;
      kept_bytes += verdicts[i].fault ? 0 : verdicts[i].text.size();
    }
    job.tally.Add({Count::kKept}, kept);
    job.tally.Add({Count::kRejected}, verdicts.size() - kept);
    job.tally.AddSkipped(job.errors.counts());
    job.tally.Add({Count::kTextBytes}, bytes);
    job.tally.Add({Count::kKeptTextBytes}, kept_bytes);
  }

  const Options& options_;
  const Answers& answers_;
  data::RecordParser parser_;
  Cascade cascade_;
  std::vector<data::Record> records_;
  std::vector<std::string_view> texts_;
  std::vector<std::pair<size_t, data::Record>> skipped_;  // With the number of texts before each.
  std::pmr::monotonic_buffer_resource storage_{256 << 10};
  data::FieldValues scratch_;
};

Labelling::Labelling(Options options, const Answers& answers, data::Context& context)
    : options_(std::move(options)),
      answers_(answers),
      context_(context),
      request_{.text_prefix = options_.stages.front().classifier->names().prefix(),
               .block_bytes = options_.block_bytes},
      workers_(context.pool().size()) {
  for (const Stage& stage : options_.stages) {
    for (const Query& query : stage.Queries()) {
      request_.block_lines =
          std::min<uint64_t>(request_.block_lines, MaxTextsInBlock(*stage.classifier, query));
    }
  }
  answers.Shape(request_);
  request_.needs_ids = request_.needs_ids && options_.inputs.id_field.empty();
}

Labelling::~Labelling() = default;

bool Labelling::Read(LabelledStream& stream, Job& job) const {
  try {
    if (!stream.reader.Next(job.block)) return false;
  } catch (const data::DataError& error) {
    throw UnreadableInput(error);
  } catch (const io::IoError& error) {
    throw UnreadableInput(error);
  }
  if (job.block.unreadable || std::exchange(stream.is_settled, true)) return true;
  stream.outputs.settle(answers_.FormatOf(*job.block.layout));
  try {
    stream.outputs.Start(answers_.MakeWriter(job.block.layout, /*for_rejects=*/false),
                         answers_.MakeWriter(job.block.layout, /*for_rejects=*/true),
                         job.block.opens_inputs);
  } catch (const formats::FormatError& error) {
    throw UnreadableInput(data::DataError(job.block.lines.file, error.what()));
  }
  return true;
}

void Labelling::Work(const LabelledStream& stream, Job& job, int worker) {
  if (job.block.unreadable) {  // The outputs may not have been started yet.
    job.batches.Clear();
    (job.errors = {}).Add(*job.block.unreadable, data::SkipCause::kFile);
    (job.tally = {}).AddSkipped(job.errors.counts());
    job.failure = nullptr;
    return;
  }
  if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(*this);
  workers_[worker]->Work(stream.outputs, job);
}

void Labelling::Write(LabelledStream& stream, const Job& job) {
  if (!job.block.unreadable) stream.outputs.Write(job.batches);
  if (job.failure) std::rethrow_exception(job.failure);
  stream.errors.Merge(job.errors);
  stream.tally.Add(job.tally);
}

void Labelling::Run(LabelledStream& stream) {
  const char* unit = options_.inputs.fields.empty() ? "lines" : "records";
  const auto write = [&](Job& job) {
    Write(stream, job);
    context_.totals = stream.tally.Totals();
    context_.observer().Advance(
        {"labelling", stream.errors.good(), unit, job.block.lines.fraction});
  };
  parallel::RunPipeline<Job>(context_.pool(),
                             {.read = [&](Job& job) { return Read(stream, job); },
                              .work = [&](Job& job, int worker) { Work(stream, job, worker); },
                              .write = write});
  context_.totals = stream.tally.Totals();
  if (!stream.is_settled) stream.outputs.settle(std::nullopt);
  stream.errors.Conclude(options_.inputs.errors, context_.observer(), unit);
}

void Labelling::ReleaseWorkers() {
  context_.pool().For(workers_.size(), [&](size_t i, int /*worker*/) { workers_[i].reset(); });
}

uint64_t Labelling::rescored() const {
  uint64_t texts = 0;
  for (const auto& worker : workers_) texts += worker ? worker->cascade().rescored() : 0;
  return texts;
}

}  // namespace latent::fasttext
