#include "curvecast/core/edit/merge_segments.h"

#include <algorithm>
#include <array>

#include "curvecast/core/edit/polyline.h"

namespace curvecast::internal {
namespace {

constexpr int kTraceSteps = 24;

// About kTraceSteps steps along a chain of segments, however many those are.
Polyline TraceChain(std::span<const Vec4> points, size_t degree) {
  const size_t count = points.size() / degree;
  Polyline line;
  for (size_t step = 0; step <= kTraceSteps; ++step) {
    const double u = static_cast<double>(step * count) / kTraceSteps;
    const size_t segment = std::min(static_cast<size_t>(u), count - 1);
    const double t = u - static_cast<double>(segment);
    line.push_back(PositionOn(points.subspan(segment * degree, degree + 1), t));
  }
  return line;
}

double LengthOf(const Polyline& line) {
  double length = 0;
  for (size_t i = 0; i + 1 < line.size(); ++i) length += Length(line[i + 1] - line[i]);
  return length;
}

// The segment that the chain was split from, if there is one. The arms at a joint are then as long
// as the shares that the segments on their sides had.
std::optional<BezierCurve<Vec4>> Unsplit(std::span<const Vec4> points, size_t degree, double size) {
  std::vector<double> shares = {1};
  double sum = 1;
  for (size_t joint = degree; joint + 1 < points.size(); joint += degree) {
    shares.push_back(shares.back() * Length(points[joint + 1] - points[joint]) /
                     Length(points[joint] - points[joint - 1]));
    sum += shares.back();
  }
  std::array<Vec4, 4> merged = {points.front(), points.back(), points.back(), points.back()};
  merged[degree - 1] = Blend(points.back(), points[points.size() - 2], sum / shares.back());
  merged[1] = Blend(points[0], points[1], sum);
  const BezierCurve<Vec4> whole(std::span<const Vec4>(merged).first(degree + 1));
  double start = 0;
  for (size_t i = 0; i < shares.size(); start += shares[i++]) {
    for (const double t : {0.25, 0.5, 0.75, 1.0}) {
      const Vec4 was = PositionOn(points.subspan(i * degree, degree + 1), t);
      // Also false for the NaN that an arm of no length gives.
      const bool is_on_it = Length(whole.At((start + t * shares[i]) / sum) - was) <= 1e-9 * size;
      if (!is_on_it) return std::nullopt;
    }
  }
  return whole;
}

template <typename Segment>
double MismatchOf(const Segment& segment, const Polyline& wanted) {
  Polyline line;
  Trace(segment, kTraceSteps, line);
  return Mismatch(line, wanted);
}

// The unit vector towards the first of some points that is not at `from`. Zero if all are.
template <typename Iterator>
Vec4 WayFrom(const Vec4& from, Iterator first, Iterator last) {
  const auto other = std::find_if(first, last, [&](const Vec4& p) { return Length(p - from) > 0; });
  return other == last ? Vec4{} : (*other - from) / Length(*other - from);
}

}  // namespace

Vec4 MergeQuadratics(std::span<const Vec4> points) {
  const Polyline wanted = TraceChain(points, 2);
  const double length = LengthOf(wanted);
  if (const auto whole = Unsplit(points, 2, length)) return whole->points()[1];

  const Vec4& start = points.front();
  const Vec4& end = points.back();
  const auto mismatch = [&](const Vec4& handle) {
    return MismatchOf(QuadraticBezier<Vec4>{start, handle, end}, wanted);
  };
  // The best of those that pass through a place of the chain at their middle.
  const Vec4 middle = Blend(start, end, 0.5);
  Vec4 best = middle;
  double least = mismatch(best);
  for (const Vec4& place : wanted) {
    const Vec4 handle = Blend(middle, place, 2.0);
    const double found = mismatch(handle);
    // A line stays evenly paced, though others differ from it by rounding alone.
    if (found < least - 1e-18 * length * length) best = handle;
    least = std::min(least, found);
  }

  // Where the ends' tangents cross, it makes no kink. That is worth being twice as far off.
  const Vec4 out = WayFrom(start, points.begin(), points.end());
  const Vec4 in = WayFrom(end, points.rbegin(), points.rend());
  const double cosine = Dot(out, in);
  const double reach = Dot(end - start, out - in * cosine) / (1 - cosine * cosine);
  const Vec4 crossing = start + out * reach;
  const bool is_ahead = reach > 0 && reach < 2 * length && Dot(crossing - end, in) > 0;
  return is_ahead && mismatch(crossing) < 4 * least ? crossing : best;
}

CubicBezier<Vec4> MergeCubics(std::span<const Vec4> points) {
  const Polyline wanted = TraceChain(points, 3);
  const double length = LengthOf(wanted);
  if (const auto whole = Unsplit(points, 3, length)) return whole->ToCubic();

  const Vec4& start = points.front();
  const Vec4& end = points.back();
  const Vec4 out = WayFrom(start, points.begin(), points.end()) * length;
  const Vec4 in = WayFrom(end, points.rbegin(), points.rend()) * length;
  // The handles' lengths, as shares of the chain's.
  const auto cubic = [&](const Vec2& arms) {
    return CubicBezier<Vec4>{start, start + out * arms[0], end + in * arms[1], end};
  };
  // A pattern search. An arm keeps some length, so that it still has a direction to grab.
  constexpr Vec2 kSteps[] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  Vec2 arms = {1.0 / 3, 1.0 / 3};
  double least = MismatchOf(cubic(arms), wanted);
  double step = 0.125;
  for (int round = 0; round < 40 && step > 1e-3; ++round) {
    const Vec2 from = arms;
    for (const Vec2& way : kSteps) {
      const Vec2 tried = from + way * step;
      if (std::min(tried[0], tried[1]) < 0.02 || std::max(tried[0], tried[1]) > 1.5) continue;
      const double found = MismatchOf(cubic(tried), wanted);
      if (found < least - 1e-18 * length * length) arms = tried;
      least = std::min(least, found);
    }
    if (arms == from) step /= 2;
  }
  return cubic(arms);
}

}  // namespace curvecast::internal
