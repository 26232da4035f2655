#include "lib/cli/run_report.h"

#include <ctime>
#include <filesystem>

#include "formats/limits.h"
#include "formats/provenance.h"
#include "lib/cli/flag.h"
#include "lib/data/file_format.h"
#include "lib/parallel/resources.h"

namespace latent::cli {
namespace {

namespace fs = std::filesystem;
using formats::JsonMember;
using formats::JsonMembers;
using formats::JsonString;

constexpr std::string_view kReportOpening = "{\n  \"tool\": ";

JsonMembers Records(const data::Totals& totals) {
  JsonMembers records = {JsonMember("read", totals.good + totals.skipped()),
                         JsonMember("written", totals.written),
                         JsonMember("skipped", totals.skipped())};
  if (totals.rejected) {
    records.push_back(JsonMember("kept", totals.good - *totals.rejected));
    records.push_back(JsonMember("rejected", *totals.rejected));
  }
  return records;
}

// spell(cause, count) for each cause that has occurred.
template <class Spell>
std::vector<std::string> Causes(const data::Totals& totals, const Spell& spell) {
  std::vector<std::string> causes;
  for (size_t i = 0; i < totals.by_cause.size(); ++i) {
    if (totals.by_cause[i] > 0) causes.push_back(spell(data::kSkipCauses[i], totals.by_cause[i]));
  }
  return causes;
}

std::string RecordsAsText(const data::Totals& totals) {
  std::string text =
      fmt::format("{} records read, {} written", totals.good + totals.skipped(), totals.written);
  if (totals.rejected) text += fmt::format(", {} rejected", *totals.rejected);
  text += fmt::format(", {} skipped", totals.skipped());
  const std::vector<std::string> causes =
      Causes(totals, [](auto cause, uint64_t count) { return fmt::format("{} {}", cause, count); });
  return causes.empty() ? text : fmt::format("{} ({})", text, fmt::join(causes, ", "));
}

}  // namespace

std::optional<formats::Description> DescribeReport(io::Input& input) {
  if (!input.StartsWith(kReportOpening)) return std::nullopt;
  const std::vector<std::string> keys = {"tool", "version", "outcome"};
  const std::string json = input.ReadAll(formats::kMaxTextFileBytes);
  formats::JsonRecordParser parser(keys);
  formats::Description about{"run-report"};
  for (size_t i = 0; const formats::Field& field : parser.Parse(json))
    about.AddText(keys[i++], field.text);
  return about;
}

bool RunReport::IsAt(const std::string& output) const {
  return !path_.empty() && io::IsReplacedWhole(path_) && PlaceOf(output) == PlaceOf(path_);
}

void RunReport::Begin(const std::string& path, FileClaims& claims) {
  has_begun_ = true;
  path_.clear();
  if (path.empty() || is_withdrawn_) return;
  data::RequireTruthfulName(path, data::FileFormat::kJson);
  claims.AddOutput(path);
  path_ = path;
  if (!path.ends_with(".json") && !IsExpendable())
    throw UsageError(path +
                     ": exists, and is not the report of a run; does --stats lack its value?");
  if (!allows_new_folder_ || fs::exists(fs::absolute(path).parent_path())) Open();
}

void RunReport::Open() {
  if (path_.empty() || output_) return;
  output_.emplace(path_, context_);
  if (!io::IsReplacedWhole(path_) || !IsExpendable()) return;
  io::Output mark(path_, context_);
  mark.Write(Json(std::nullopt, {}, {}, {}));
  mark.Commit();
  is_marked_ = true;
}

void RunReport::Finish(const Outcome& outcome, data::Totals totals, Console& console) {
  const bool notes = has_begun_ && console.is_verbose() && outcome.word != "closed-pipe";
  if (path_.empty() && !notes) return;
  if (outcome.status != 0) totals.written = 0;
  const Cost cost = MeasureCost();
  if (notes) {
    console.Note(fmt::format("{}: {}; {:.3f} s, {:.3f} s of CPU, {:.1f} MB", outcome.word,
                             RecordsAsText(totals), cost.seconds, cost.cpu_seconds,
                             cost.peak_bytes / 0x1p20));
  }
  if (path_.empty() || (outcome.status != 0 && !IsExpendable())) return;
  if (!output_) output_.emplace(path_, context_);
  output_->Write(Json(outcome, totals, cost, console.warnings()));
  output_->Commit();
}

void RunReport::Withdraw() {
  if (std::exchange(is_marked_, false)) fs::remove(PlaceOf(path_));
  is_withdrawn_ = true;
  output_.reset();
  path_.clear();
}

void RunReport::RefuseClash() {
  const std::string path = path_;
  Withdraw();
  throw UsageError(path + ": is named for two outputs");
}

RunReport::Cost RunReport::MeasureCost() const {
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(),
          1.0 * std::clock() / CLOCKS_PER_SEC, parallel::PeakResidentBytes()};
}

// Whether nothing is lost by writing to the path.
bool RunReport::IsExpendable() {
  if (!io::IsReplacedWhole(path_) || !fs::exists(path_) || fs::is_empty(path_)) return true;
  try {
    return io::Input(path_, context_).StartsWith(kReportOpening);
  } catch (const io::IoError&) {
    return false;
  }
}

std::string RunReport::Json(const std::optional<Outcome>& outcome, const data::Totals& totals,
                            Cost cost, const std::vector<std::string>& warnings) const {
  const auto member = [](auto cause, uint64_t count) { return JsonMember(cause, count); };
  JsonMembers members = {
      JsonMember("tool", JsonString(tool_)),
      JsonMember("version", JsonString(formats::Version())),
      JsonMember("outcome", JsonString(outcome ? outcome->word : "unfinished")),
      JsonMember("status", outcome ? std::to_string(outcome->status) : "null"),
      JsonMember("error", formats::JsonStringOrNull(outcome ? outcome->message : "")),
      JsonMember("warnings", formats::JsonStrings(warnings)),
      JsonMember("records", formats::OnOneLine(Records(totals))),
      JsonMember("skipped", formats::OnOneLine(Causes(totals, member))),
      JsonMember("seconds", fmt::format("{:.3f}", cost.seconds)),
      JsonMember("cpu_seconds", fmt::format("{:.3f}", cost.cpu_seconds)),
      JsonMember("peak_memory_bytes", cost.peak_bytes)};
  members.insert(members.end(), extension_.begin(), extension_.end());
  return formats::OnLines(members, 0) + '\n';
}

}  // namespace latent::cli
