#include "lib/lda/select/selection_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace latent::lda {
namespace {

constexpr int kPanelWidth = 300;
constexpr int kPanelHeight = 220;
constexpr int kColumns = 3;

// Maps a range of values onto one of pixels.
struct Axis {
  double least, most, from, to;

  double At(double value) const {
    return from + (to - from) * (most > least ? (value - least) / (most - least) : 0.5);
  }
};

struct Point {
  double topics, score;
};

std::string Text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     text);
}

// One, two or five times a power of ten, of which about four span the range.
double RoundStep(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 4)));
  return power * (range > 20 * power ? 10 : range > 8 * power ? 5 : range > 4 * power ? 2 : 1);
}

std::string Panel(std::string_view title, const std::vector<Point>& points, uint32_t preferred) {
  constexpr double kLabelWidth = 20;
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &Point::score);
  const double step = RoundStep(
      std::max(highest.score - lowest.score, std::max(std::abs(highest.score) / 100, 1e-3)));
  const auto first = static_cast<int>(std::floor(lowest.score / step));
  const auto last = static_cast<int>(std::ceil(highest.score / step));
  const Axis x{points.front().topics, points.back().topics, 62, kPanelWidth - 22};
  const Axis y{first * step, last * step, kPanelHeight - 48, 38};

  std::string svg =
      fmt::format(R"(<text x="10" y="22" font-size="13" font-weight="bold">{}</text>)", title);
  for (int tick = first; tick <= last; ++tick) {
    svg +=
        fmt::format(R"(<path d="M54 {:.1f}H{}" stroke="#dde2ea"/>)", y.At(tick * step), x.to + 8);
    svg += Text(50, y.At(tick * step) + 4, "end", fmt::format("{:.6g}", tick * step));
  }
  svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#c2571a" stroke-dasharray="4 3"/>)",
                     x.At(preferred), y.to, y.from);
  std::string line;
  for (double labelled = 0; const auto [topics, score] : points) {
    line += fmt::format("{:.1f},{:.1f} ", x.At(topics), y.At(score));
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="#3f74c9"/>)", x.At(topics),
                       y.At(score));
    if (x.At(topics) < labelled + kLabelWidth) continue;
    labelled = x.At(topics);
    svg += Text(labelled, y.from + 16, "middle", fmt::format("{}", topics));
  }
  svg +=
      fmt::format(R"(<polyline points="{}" fill="none" stroke="#3f74c9" stroke-width="2"/>)", line);
  return svg + Text((x.from + x.to) / 2, y.from + 32, "middle", "topics");
}

}  // namespace

std::string SelectionPlot(std::span<const Candidate> candidates) {
  constexpr std::array kTitles = {"Held-out perplexity (lower is better)", "Coherence, c_v",
                                  "Coherence, NPMI", "Diversity", "Stability across seeds"};
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="11" fill="#1c2330"><rect width="{0}" height="{1}" fill="#fff"/>)",
      kColumns * kPanelWidth, 2 * kPanelHeight);
  const uint32_t preferred = Preferred(candidates).topics;
  for (size_t i = 0; i < kTitles.size(); ++i) {
    std::vector<Point> points;
    for (const Candidate& each : candidates) {
      const std::array<std::optional<double>, kTitles.size()> scores = {
          each.perplexity, each.c_v, each.npmi, each.diversity, each.stability};
      if (const std::optional<double> score = scores[i])
        points.push_back({1.0 * each.topics, *score});
    }
    if (points.empty()) continue;
    svg += fmt::format("\n<g transform=\"translate({} {})\">{}</g>", i % kColumns * kPanelWidth,
                       i / kColumns * kPanelHeight, Panel(kTitles[i], points, preferred));
  }
  return svg +
         Text(2.5 * kPanelWidth, 1.5 * kPanelHeight, "middle",
              fmt::format("Dashed: the preferred number, {}", preferred)) +
         "</svg>\n";
}

}  // namespace latent::lda
