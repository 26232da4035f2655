#include "lib/hmm/files/write_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <ranges>
#include <vector>

#include "formats/html_page.h"
#include "formats/json_record.h"
#include "formats/text_table.h"

namespace latent::hmm {
namespace {

using formats::Density;
using formats::Distribution;
using formats::HmmParameters;
using formats::JsonString;

constexpr std::string_view kPage =
#include "lib/hmm/files/write_summary.html.inc"
    ;

std::vector<Distribution::Entry> TopSymbols(const Distribution& emission) {
  constexpr size_t kTop = 6;
  std::vector<Distribution::Entry> top(emission.entries().begin(), emission.entries().end());
  std::ranges::stable_sort(top, std::greater(), &Distribution::Entry::probability);
  top.resize(std::min(kTop, top.size()));
  return top;
}

// The columns for which each state has a mean.
size_t MeansPerState(const HmmParameters& model) {
  return model.density ? model.density->means.size() / model.states.size() : 0;
}

std::string Figure(double value, int digits) {
  if (!std::isfinite(value)) return std::isnan(value) ? "-" : "for ever";
  return std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e15
             ? fmt::format("{:.0f}", value)
             : fmt::format("{:.{}g}", value, digits);
}

std::string Heading(const HmmParameters& model, const DecodedSeries* series) {
  constexpr auto kEmissions = std::to_array<std::string_view>(
      {"Gaussian emissions (mean and standard deviation)", "Poisson emissions (rate)",
       "Bernoulli emissions (chance of a 1)", "given likelihoods", "given log-likelihoods"});
  std::string heading =
      fmt::format("{} states, with {}", model.states.size(),
                  model.density ? std::string(kEmissions[static_cast<size_t>(model.density->type)])
                                : fmt::format("{} symbols", model.symbols.size()));
  if (series == nullptr) return heading;
  return heading + fmt::format("\n{} steps in {} sequence{}, with a log-likelihood of {:.4f}",
                               series->frames, series->sequences, series->sequences == 1 ? "" : "s",
                               series->log_likelihood);
}

formats::TextTable Table(const HmmParameters& model, const std::vector<Occupancy>& occupancy) {
  const size_t columns = MeansPerState(model);
  formats::TextTable table = {{"state", "share", "mean run"}};
  if (!model.labels.empty()) table[0].insert(table[0].begin() + 1, "label");
  if (!model.density) table[0].emplace_back("commonest symbols");
  for (size_t column = 0; column < columns; ++column)
    table[0].emplace_back(model.density.value().columns[column]);

  for (State state = 0; state < model.states.size(); ++state) {
    std::vector<std::string>& row = table.emplace_back(1, std::string(model.states[state]));
    if (!model.labels.empty()) row.push_back(model.labels[state]);
    const auto [share, mean_run] = occupancy[state];
    row.push_back(std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share));
    row.push_back(Figure(mean_run, 3));
    if (!model.density) {
      std::string& symbols = row.emplace_back();
      for (const auto& [symbol, probability] : TopSymbols(model.emission[state]))
        symbols += fmt::format("{}{} {:.3f}", symbols.empty() ? "" : ", ", model.symbols[symbol],
                               probability);
      continue;
    }
    const Density& density = *model.density;
    for (size_t column = 0; column < columns; ++column) {
      const double mean = density.means[state * columns + column];
      row.push_back(density.type == Density::Type::kBernoulli ? fmt::format("{:.3f}", mean)
                                                              : Figure(mean, 5));
      if (!density.variances.empty())
        row.back() += fmt::format(" ({})", Figure(std::sqrt(density.Variance(state, column)), 3));
    }
  }
  return table;
}

std::string JsonNumber(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : "null";
}

template <class Range, class Spell>
std::string JsonList(const Range& items, const Spell& spell) {
  std::string json = "[";
  for (const auto& item : items) json += (json.size() > 1 ? "," : "") + spell(item);
  return json + ']';
}

std::string JsonNames(const std::vector<std::string>& names) { return JsonList(names, JsonString); }

std::string Json(const HmmParameters& model, const std::vector<Occupancy>& occupancy,
                 const DecodedSeries* series) {
  const auto columns = std::views::iota(size_t{0}, MeansPerState(model));
  const auto of_state = [&](size_t state) {
    std::string json = fmt::format(
        R"({{"state":{},"label":{},"share":{},"mean_run":{})", JsonString(model.states[state]),
        JsonString(model.labels.empty() ? model.states[state] : model.labels[state]),
        JsonNumber(occupancy[state].share), JsonNumber(occupancy[state].mean_run));
    if (!model.density) {
      return json + R"(,"symbols":)" +
             JsonList(TopSymbols(model.emission[state]),
                      [&](const Distribution::Entry& entry) {
                        return fmt::format("[{},{}]", JsonString(model.symbols[entry.index]),
                                           entry.probability);
                      }) +
             '}';
    }
    const Density& density = *model.density;
    json += R"(,"means":)" + JsonList(columns, [&](size_t i) {
              return JsonNumber(density.means[state * columns.size() + i]);
            });
    if (density.variances.empty()) return json + '}';
    return json + R"(,"deviations":)" +
           JsonList(columns,
                    [&](size_t i) { return JsonNumber(std::sqrt(density.Variance(state, i))); }) +
           '}';
  };
  std::string json =
      model.density ? fmt::format(R"({{"emission":"{}","columns":{},)",
                                  formats::kDensityNames[static_cast<size_t>(model.density->type)],
                                  JsonNames(model.density->columns.Names()))
                    : R"({"emission":"categorical",)";
  if (series != nullptr) {
    json += fmt::format(R"("steps":{},"sequences":{},"log_likelihood":{},)", series->frames,
                        series->sequences, JsonNumber(series->log_likelihood));
  }
  return json + R"("states":)" +
         JsonList(std::views::iota(size_t{0}, model.states.size()), of_state) + '}';
}

std::string JsonSketches(const DecodedSeries& series) {
  const auto of_column = [](const Buckets<ValueRange>& buckets) {
    return JsonList(buckets.all(), [](const ValueRange& range) {
      const bool is_finite = std::isfinite(range.low) && std::isfinite(range.high);
      return is_finite ? fmt::format("[{:.7g},{:.7g}]", range.low, range.high) : "null";
    });
  };
  return JsonList(std::views::iota(size_t{0}, series.sketches.size()), [&](size_t i) {
    const auto& [name, states] = series.sketches[i];
    return fmt::format(
        R"({{"name":{},"steps":{},"span":{},"states":{},"times":{},"values":{}}})",
        JsonString(name), states.frames(), states.span(),
        JsonList(states.all(),
                 [](const StateCounts& bucket) { return fmt::to_string(bucket.Commonest()); }),
        JsonList(states.all(), [](const StateCounts& bucket) { return JsonString(bucket.time); }),
        JsonList(series.values[i], of_column));
  });
}

}  // namespace

std::string Summarise(const HmmParameters& model, const std::string& title,
                      const DecodedSeries* series, data::FileFormat format) {
  const std::vector<Occupancy> occupancy =
      series != nullptr ? series->occupancy : ExpectedOccupancy(model);
  if (format == data::FileFormat::kJson) return Json(model, occupancy, series) + '\n';
  if (format == data::FileFormat::kText)
    return Heading(model, series) + "\n\n" + formats::Aligned(Table(model, occupancy));
  return formats::FillPage(
      kPage,
      fmt::format(R"({{"title":{},"heading":{},"table":{},"model":{},"sketches":{}}})",
                  JsonString(title), JsonString(Heading(model, series)),
                  JsonList(Table(model, occupancy), JsonNames), Json(model, occupancy, series),
                  series != nullptr ? JsonSketches(*series) : "[]"));
}

}  // namespace latent::hmm
