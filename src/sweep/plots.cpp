#include "plots.h"

#include <cmath>

#include "wording.h"

namespace kflags {
namespace {

constexpr double kWidth = 380;
constexpr double kHeight = 240;
constexpr double kLeft = 72;
constexpr double kTop = 10;
constexpr double kBottom = kHeight - 26;

struct Point {
  const SweptVariant* variant;
  double figure;
};

// The vertical axis. It is logarithmic where a few slow variants would flatten all the others.
struct Scale {
  explicit Scale(const std::vector<Point>& points) {
    double low = points.empty() ? 0 : points[0].figure;
    double high = low;
    for (const Point& point : points) {
      low = std::min(low, point.figure);
      high = std::max(high, point.figure);
    }
    isLogarithmic = low > 1e-300 && high > 4 * low && high < 1000 * low;
    if (isLogarithmic) {
      // Lines at 1, 2 and 5 times the powers of ten.
      for (lines = {roundedUp(low) / 10}; lines.back() < high;) {
        const double next = roundedUp(lines.back() * 1.5);
        if (next <= low) lines.clear();
        lines.push_back(next);
      }
      return;
    }
    low = std::min(low, 0.0);
    const double step = roundedUp(std::max(high / 4 - low / 4, 1e-300));
    lines = {std::floor(low / step) * step};
    while (lines.size() < 2 || lines.back() < high) lines.push_back(lines.back() + step);
  }

  static double roundedUp(double value) {
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value > 5 * power ? 10 : value > 2 * power ? 5 : value > power ? 2 : 1);
  }

  [[nodiscard]] double heightOf(double figure) const {
    const auto place = [&](double value) { return isLogarithmic ? std::log(value) : value; };
    return kBottom - (place(figure) - place(lines[0])) / (place(lines.back()) - place(lines[0])) *
                         (kBottom - kTop);
  }

  bool isLogarithmic;
  std::vector<double> lines;
};

// The measurements if there are any, and else the registers.
std::vector<Point> pointsOf(const SweepResults& results) {
  const bool measured = results.winner() != nullptr;
  std::vector<Point> points;
  for (const SweptVariant* variant : results.ranked()) {
    if (variant->status() == SweptVariant::Status::kMeasured) {
      points.push_back({variant, variant->measurement.median()});
    } else if (const auto peak = variant->peak; peak && !measured) {
      points.push_back({variant, static_cast<double>(peak->registers)});
    }
  }
  return points;
}

class Plotter {
 public:
  explicit Plotter(const SweepResults& results)
      : results_(results), winner_(results.winner()), points_(pointsOf(results)), scale_(points_) {}

  [[nodiscard]] std::string html() const {
    if (points_.empty()) return "";
    std::string out = strf(
        "<h2>{} by switch{}</h2>\n<p>A dot is a variant, and the line joins each "
        "value's best.{}{}</p>\n<div class=\"plots\">\n",
        winner_ == nullptr                  ? "Registers"
        : results_.measuring.metric.empty() ? "Time"
                                            : "Metric",
        scale_.isLogarithmic ? ", on a logarithmic scale" : "",
        winner_ == nullptr ? "" : " The winner is orange.",
        std::ranges::any_of(points_, [](const Point& point) { return point.variant->isDefault; })
            ? " The default has a ring."
            : "");
    for (size_t axis = 0; axis < results_.axes.size(); ++axis) {
      if (results_.axes[axis].values.size() > 1 || results_.axes.size() == 1) out += plot(axis);
    }
    return out + "</div>\n";
  }

 private:
  [[nodiscard]] std::string shown(double figure) const {
    return winner_ != nullptr ? escapedMarkup(shownFigure(results_.measuring, figure))
                              : strf("{:g}", figure);
  }

  [[nodiscard]] std::string grid() const {
    std::string out;
    for (const double figure : scale_.lines) {
      out += strf(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)"
                  R"(<text x="{0}" y="{2:.1f}" dx="-5" dy="4" text-anchor="end">{3}</text>)",
                  kLeft, kWidth, scale_.heightOf(figure), shown(figure));
    }
    return out;
  }

  [[nodiscard]] std::string dot(const Point& point, double x) const {
    const SweptVariant& variant = *point.variant;
    const bool marked = &variant == winner_ || variant.isDefault;
    return strf(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" class="{}{}"><title>{}: {}</title></circle>)", x,
        scale_.heightOf(point.figure), marked ? 4.5 : 3, &variant == winner_ ? "best " : "",
        variant.isDefault ? "default" : "", escapedMarkup(valuesText(results_, variant)),
        shown(point.figure));
  }

  [[nodiscard]] std::string plot(size_t index) const {
    const Axis& axis = results_.axes[index];
    std::map<uint32_t, std::vector<Point>> columns;  // By value, each with its best point first.
    for (const Point& point : points_) {
      if (const auto value = point.variant->values[index]) columns[*value].push_back(point);
    }
    const double width =
        (kWidth - kLeft) / static_cast<double>(std::max<size_t>(columns.size(), 1));
    const size_t labelEvery = columns.size() / 10 + 1;
    std::string marks;
    std::string line;
    size_t place = 0;
    for (const auto& [value, points] : columns) {
      const double x = kLeft + (static_cast<double>(place) + 0.5) * width;
      if (place++ % labelEvery == 0) {
        marks += strf(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x, kHeight - 8,
                      escapedMarkup(axis.texts[value]));
      }
      double best = points[0].figure;
      // Spread sideways, so that equal figures show as several dots. The best is drawn last.
      for (size_t i = points.size(); i-- > 0;) {
        const double offset = std::fmod(static_cast<double>(i) * 0.618 + 0.5, 1) - 0.5;
        marks += dot(points[i], x + offset * std::min(width * 0.6, 30.0));
        if (winner_ == nullptr) best = std::min(best, points[i].figure);
      }
      line += strf("{:.1f},{:.1f} ", x, scale_.heightOf(best));
    }
    return strf(
        "<figure><svg viewBox=\"0 0 {} {}\" role=\"img\">{}<polyline points=\"{}\"/>{}</svg>"
        "<figcaption>{}</figcaption></figure>\n",
        kWidth, kHeight, grid(), line, marks, escapedMarkup(axis.spec->name));
  }

  const SweepResults& results_;
  const SweptVariant* winner_;
  std::vector<Point> points_;
  Scale scale_;
};

}  // namespace

std::string plotsHtml(const SweepResults& results) { return Plotter(results).html(); }

}  // namespace kflags
