#include "curvecast/core/curves/nearest.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "curvecast/core/curves/nearest_minima.h"

namespace curvecast {
namespace {

using curve_detail::LargestOf;
using curve_detail::Magnitude;

// Two gaps are tied within these shares of the segments' largest coordinate, which was rounded when
// it was stored, and of their extent, which is rounded at each step of evaluating them.
constexpr double kCoordinateRounding = 0x1p-50;
constexpr double kExtentRounding = 0x1p-46;
// More than both together can come to, as a share of the largest coordinate.
constexpr double kMostRounding = 0x1p-44;

int MiddleOf(int first, int end) { return first + (end - first) / 2; }

template <typename T>
inline Box<T> Join(Box<T> box, const Box<T>& other) {
#pragma GCC unroll 4
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    Component(box.min, axis) = std::min(Component(box.min, axis), Component(other.min, axis));
    Component(box.max, axis) = std::max(Component(box.max, axis), Component(other.max, axis));
  }
  return box;
}

template <typename T>
inline Box<T> BoxAround(std::span<const T> points) {
  Box<T> box{points[0], points[0]};
  for (const T& point : points.subspan(1)) box = Join(box, {point, point});
  return box;
}

template <typename T>
double LargestIn(const Box<T>& box) {
  return std::max(LargestOf(box.min), LargestOf(box.max));
}

template <typename T>
T MadeFinite(T point) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    double& number = Component(point, axis);
    number = std::isnan(number) ? 0 : std::clamp(number, -kLargest, kLargest);
  }
  return point;
}

}  // namespace

// One query. Offsets and gaps are multiplied by `scale_`, so that their squares stay in range.
template <BuiltInPoint T>
class NearestIndex<T>::Search {
 public:
  Search(const NearestIndex& index, const T& point)
      : index_(index),
        spline_(*index.spline_),
        scale_(curve_detail::UnitScale(std::max(index.largest_, LargestOf(point)))),
        point_(point * scale_) {}

  // The `u` of the nearest place.
  double Run(std::optional<DistanceWindow> window) {
    const double length = spline_.length();
    const double end = spline_.segment_count();
    const double reach = window && window->reach > 0 ? window->reach : 0;
    if (!window || reach >= (spline_.closed() ? length / 2 : length)) {
      crosses_seam_ = spline_.closed();
      Cover(0, end);
      return best_u_;
    }

    const double around = spline_.NormalizeDistance(window->around);
    const double from = spline_.UAt(around - reach);
    const double to = spline_.UAt(around + reach);
    if (spline_.closed() && (around - reach < 0 || around + reach >= length)) {
      crosses_seam_ = from < end;
      if (crosses_seam_) Cover(from, end);
      Cover(0, around + reach == length ? 0 : to);
    } else {
      Cover(from, std::max(from, to));
    }
    return best_u_;
  }

 private:
  struct Candidate {
    T position{};
    T offset{};
    double gap = 0;
    // Not scaled.
    double rounding = 0;
  };

  // Searches from one `u` to another.
  void Cover(double from, double to) {
    const int count = spline_.segment_count();
    from_ = from;
    to_ = to;
    if (from < to) Descend(0, count);
    // No segment offers its own end, and here none follows unless it is across the seam.
    if (to == count && crosses_seam_) return;
    const int segment = std::min(static_cast<int>(to), count - 1);
    if (SquaredGapTo(BoxOf(segment, segment + 1)) <= squared_limit_) Offer(segment, to - segment);
  }

  [[nodiscard, gnu::always_inline]] Box<T> BoxOf(int first, int end) const {
    if (end - first == 1) return BoxAround(spline_.chain().PointsOf(first));
    return index_.boxes_[MiddleOf(first, end) - 1];
  }

  [[nodiscard, gnu::always_inline]] double SquaredGapTo(const Box<T>& box) const {
    double sum = 0;
#pragma GCC unroll 4
    for (int axis = 0; axis < kDimensions<T>; ++axis) {
      const double at = Component(point_, axis);
      const double inside = std::min(std::max(at, Component(box.min, axis) * scale_),
                                     Component(box.max, axis) * scale_);
      sum += (at - inside) * (at - inside);
    }
    return sum;
  }

  // No place on the run of segments is nearer than this. Infinite if the run is not to be searched.
  [[nodiscard, gnu::always_inline]] double SquaredBound(int first, int end) const {
    if (end <= from_ || first >= to_) return std::numeric_limits<double>::infinity();
    return SquaredGapTo(BoxOf(first, end));
  }

  void Descend(int first, int end) {
    if (end - first == 1) {
      const size_t degree = spline_.chain().degree;
      if (degree == 3) return Examine<3>(first);
      if (degree == 2) return Examine<2>(first);
      return degree == 1 ? Examine<1>(first) : Examine<kMaxBezierPoints>(first);
    }
    const int middle = MiddleOf(first, end);
    const double before = SquaredBound(first, middle);
    const double after = SquaredBound(middle, end);
    // The nearer half goes first, since what it finds may rule out the other.
    if (after < before && after <= squared_limit_) Descend(middle, end);
    if (before <= squared_limit_) Descend(first, middle);
    if (after >= before && after <= squared_limit_) Descend(middle, end);
  }

  // Notes that the answer is no farther than `gap`.
  void Tighten(double gap) {
    const double limit = gap + kMostRounding * (gap + index_.largest_ * scale_);
    squared_limit_ = std::min(squared_limit_, limit * limit);
  }

  // Whether the control points all lie behind a plane that is beyond the limit. The plane faces the
  // nearest point of the chord, so this is much tighter than the box of a slanting segment.
  [[nodiscard]] bool IsOutOfReach(std::span<const T> points) const {
    const T start = OffsetOf(points.front());
    const T chord = OffsetOf(points.back()) - start;
    const double squared_chord = Dot(chord, chord);
    const double share = squared_chord > 0 ? -Dot(start, chord) / squared_chord : 0;
    const T towards = start + chord * std::clamp(share, 0.0, 1.0);
    const double size = Magnitude(towards);
    if (size == 0) return false;
    const T normal = towards / size;
    double depth = Dot(start, normal);
    for (const T& point : points.subspan(1)) depth = std::min(depth, Dot(OffsetOf(point), normal));
    return depth > 0 && depth * depth > squared_limit_;
  }

  template <size_t kMaxDegree>
  void Examine(int segment) {
    const curve_detail::SegmentChain<T>& chain = spline_.chain();
    const std::span<const T> points = chain.PointsOf(segment);
    if (IsOutOfReach(points)) return;
    if (segment >= from_) Tighten(Magnitude(OffsetOf(points.front())));
    if (segment + 1 <= to_) Tighten(Magnitude(OffsetOf(points.back())));
    const curve_detail::SegmentFromPoint<T, kMaxDegree> seen(OffsetOf(points.front()),
                                                             chain.VelocityOf(segment), scale_);
    seen.ForEachMinimum(std::max(from_ - segment, 0.0), std::min(to_ - segment, 1.0),
                        [&](double t) { Offer(segment, t); });
  }

  [[nodiscard]] T OffsetOf(const T& position) const { return position * scale_ - point_; }

  [[nodiscard]] Candidate CandidateAt(int segment, double t) const {
    const std::span<const T> points = spline_.chain().PointsOf(segment);
    const Box<T> box = BoxAround(points);
    const T position = points.size() == 4
                           ? CubicBezier<T>{points[0], points[1], points[2], points[3]}.At(t)
                           : curve_detail::PositionOn(points, t);
    const T offset = OffsetOf(position);
    return {position, offset, Magnitude(offset),
            kCoordinateRounding * LargestIn(box) + kExtentRounding * LargestOf(box.max - box.min)};
  }

  // How much farther `a` is than `b`, not scaled. Subtracting the gaps themselves would leave
  // nothing of it when the point is far away.
  static double Excess(const Candidate& a, const Candidate& b) {
    const double gaps = a.gap + b.gap;
    return gaps > 0 ? Dot(a.position - b.position, (a.offset + b.offset) / gaps) : 0;
  }

  [[nodiscard]] bool TiesWithLeast(const Candidate& candidate) const {
    return Excess(candidate, least_) <= std::max(candidate.rounding, least_.rounding);
  }

  // A gap is level around its minimum, so the seam would tie with one that lies just before it.
  [[nodiscard]] bool IsNearerBeforeSeam(const Candidate& seam) const {
    const double overshoot = Dot(seam.offset, spline_.Direction(spline_.segment_count()));
    return overshoot > seam.rounding * scale_ + kExtentRounding * seam.gap;
  }

  void Offer(int segment, double t) {
    const double u = segment + t;
    const Candidate candidate = CandidateAt(segment, t);
    if (u == 0 && crosses_seam_ && IsNearerBeforeSeam(candidate)) return;

    if (!found_ || Excess(candidate, least_) < 0) {
      least_ = candidate;
      Tighten(least_.gap);
    }
    if (!found_ || (TiesWithLeast(candidate) && (u < best_u_ || !TiesWithLeast(best_)))) {
      best_ = candidate;
      best_u_ = u;
    }
    found_ = true;
  }

  const NearestIndex& index_;
  const Spline<T>& spline_;
  double scale_;
  T point_;
  // The range of `u` in hand.
  double from_ = 0;
  double to_ = 0;
  bool crosses_seam_ = false;

  bool found_ = false;
  // The nearest so far, and of those that tie with it the one with the lowest `u`.
  Candidate least_;
  Candidate best_;
  double best_u_ = 0;
  // Nothing beyond this can tie with the answer.
  double squared_limit_ = std::numeric_limits<double>::max();
};

template <BuiltInPoint T>
NearestIndex<T>::NearestIndex(const Spline<T>& spline)
    : spline_(&spline), boxes_(spline.segment_count() - 1) {
  largest_ = LargestIn(Build(0, spline.segment_count()));
}

template <BuiltInPoint T>
Box<T> NearestIndex<T>::Build(int first, int end) {
  if (end - first == 1) return BoxAround(spline_->chain().PointsOf(first));
  const int middle = MiddleOf(first, end);
  const Box<T> before = Build(first, middle);
  return boxes_[middle - 1] = Join(before, Build(middle, end));
}

template <BuiltInPoint T>
NearestPlace<T> NearestIndex<T>::Find(const T& point, std::optional<DistanceWindow> window) const {
  const T finite = MadeFinite(point);
  const double u = Search(*this, finite).Run(window);
  const T position = spline_->At(u);
  return {u, spline_->DistanceAt(u), position, Magnitude<T>(position - finite)};
}

template class NearestIndex<double>;
template class NearestIndex<Vec2>;
template class NearestIndex<Vec3>;
template class NearestIndex<Vec4>;

}  // namespace curvecast
