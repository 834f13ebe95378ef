#include "curvecast/core/curves/nearest.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "curvecast/core/curves/internal/nearest_bounds.h"
#include "curvecast/core/curves/internal/nearest_minima.h"
#include "curvecast/core/curves/internal/nearest_on_route.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/prefetch.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast {
namespace {

using internal::BoxAround;
using internal::LargestIn;
using internal::LargestOf;
using internal::Magnitude;

// Two gaps are tied within these shares of the segments' largest coordinate, which was rounded when
// it was stored, and of their extent, which is rounded at each step of evaluating them.
constexpr double kCoordinateRounding = 0x1p-50;
constexpr double kExtentRounding = 0x1p-46;
// More than both together can come to, as a share of the largest coordinate.
constexpr double kMostRounding = 0x1p-44;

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
      : tree_(index.tree_),
        spline_(*index.spline_),
        scale_(internal::UnitScale(std::max(tree_.largest(), LargestOf(point)))),
        point_(point * scale_),
        point_in_tree_(tree_.CoordinatesOf(point)),
        tree_scale_(tree_.scale() / scale_) {}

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
  using Tree = internal::RunTree<T>;

  // A segment that bounds could not rule out. No place on it is nearer than `squared_bound`.
  struct Contender {
    double squared_bound;
    int segment;
  };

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
    if (from < to) {
      first_segment_ = static_cast<int>(from);
      last_segment_ = static_cast<int>(to) - (static_cast<int>(to) == to ? 1 : 0);
      CoverSegmentsOfAnyDegree();
    }
    // No segment offers its own end, and here none follows unless it is across the seam.
    if (to == count && crosses_seam_) return;
    const int segment = std::min(static_cast<int>(to), count - 1);
    const auto end = BoxesIn(0, segment / Tree::kWidth, segment, segment).Pop();
    if (end.squared_gap <= squared_box_limit_) Offer(segment, to - segment);
  }

  // Only paths in a plane or in space have code of their own for each usual degree.
  void CoverSegmentsOfAnyDegree() {
    if constexpr (kDimensions<T> == 2 || kDimensions<T> == 3) {
      const size_t degree = internal::Parts::Chain(spline_).degree;
      if (degree == 3) return CoverSegments<3>();
      if (degree == 2) return CoverSegments<2>();
      if (degree == 1) return CoverSegments<1>();
    }
    CoverSegments<kMaxBezierPoints>();
  }

  // Solving a segment costs many times more than bounding it, so that waits until the end.
  template <size_t kMaxDegree>
  void CoverSegments() {
    Explore<kMaxDegree>(tree_.top_level(), 0);
    SolveContenders<kMaxDegree>();
  }

  // The boxes inside `parent` that hold any of the segments from `first` to `last`.
  [[nodiscard, gnu::always_inline]] internal::BoxQueue<T> BoxesIn(int level, int parent, int first,
                                                                  int last) const {
    const int shift = level * Tree::kWidthBits;
    const int first_box = parent * Tree::kWidth;
    return {tree_.GroupAt(level, parent), point_in_tree_, (first >> shift) - first_box,
            (last >> shift) - first_box};
  }

  // Takes the nearest box of all the open groups first, since what it finds may rule out the
  // others. Where a path comes back on itself, the nearest box of one group is often a false lead.
  template <size_t kMaxDegree>
  void Explore(int top_level, int top_parent) {
    constexpr int kMost = internal::QueueHeads::kMost;
    // For each open group: its boxes, their level, and the one that is next.
    std::array<internal::BoxQueue<T>, kMost> queues;
    std::array<int, kMost> levels;
    std::array<int, kMost> next_boxes;
    internal::QueueHeads heads;
    int count = 0;
    const auto keep = [&](int i, int parent, auto next) {
      next_boxes[i] = parent * Tree::kWidth + next.box;
      heads.Set(i, next.squared_gap);
    };
    for (int level = top_level + 1, box = top_parent;;) {
      if (level == 2) internal::Spend(10);
      if (level == 0) {
        Bound<kMaxDegree>(box);
      } else if (count == kMost) {
        Explore<kMaxDegree>(level - 1, box);
      } else {
        // The group's nearest box is mostly the nearest of all, and then need not wait its turn.
        // The margin lets it win a tie between boxes that hold the point.
        const float to_beat = std::min(heads.Least().squared_gap + 0x1p-100F, squared_box_limit_);
        internal::BoxQueue<T> boxes = BoxesIn(--level, box, first_segment_, last_segment_);
        const auto nearest = boxes.Pop();
        const bool goes_first = nearest.squared_gap <= to_beat;
        keep(count, box, goes_first ? boxes.Pop() : nearest);
        queues[count] = boxes;
        levels[count++] = level;
        box = box * Tree::kWidth + nearest.box;
        if (goes_first) continue;
      }
      const auto [squared_gap, i] = heads.Least();
      if (squared_gap > squared_box_limit_) return;
      level = levels[i];
      box = next_boxes[i];
      keep(i, box >> Tree::kWidthBits, queues[i].Pop());
    }
  }

  // Notes that the answer is no farther than `gap`.
  void Tighten(double gap) {
    const double limit = gap + kMostRounding * (gap + tree_.largest() * scale_);
    squared_limit_ = std::min(squared_limit_, limit * limit);
    squared_box_limit_ = std::min(squared_box_limit_, tree_.SquaredLimit(limit * tree_scale_));
  }

  template <size_t kMaxDegree>
  [[gnu::flatten]] void Bound(int segment) {
    const std::span<const T> points = internal::Parts::Chain(spline_).PointsOf(segment);
    const size_t count = kMaxDegree < kMaxBezierPoints ? kMaxDegree + 1 : points.size();
    std::array<T, kMaxDegree + 1> offsets;
    CURVECAST_UNROLL(4)
    for (size_t i = 0; i < count; ++i) offsets[i] = OffsetOf(points[i]);
    const auto [share, squared_bound] = internal::BoundByChord<T>({offsets.data(), count});
    if (squared_bound > squared_limit_) return;

    // Any place in range limits the answer, and the one beside the chord's is a good guess.
    const double t = std::min(std::max(share, from_ - segment), to_ - segment);
    if constexpr (kMaxDegree == 3) {
      const double s = 1 - t;
      Tighten(Length((offsets[0] * s + offsets[1] * (3 * t)) * (s * s) +
                     (offsets[2] * (3 * s) + offsets[3] * t) * (t * t)));
    } else if constexpr (kMaxDegree < 3) {
      Tighten(Magnitude(internal::DeCasteljau<T>(offsets, t)));
    }
    internal::PrefetchAll(internal::Parts::Chain(spline_).VelocityOf(segment).data(), count - 1);
    internal::Parts::Arc(spline_).PrefetchSegment(segment);
    contenders_[contender_count_++] = {squared_bound, segment};
    if (contender_count_ == contenders_.size() || kMaxDegree > 3) SolveContenders<kMaxDegree>();
  }

  // The most promising first, for as long as any can still win.
  template <size_t kMaxDegree>
  [[gnu::noinline]] void SolveContenders() {
    for (; contender_count_ > 0; --contender_count_) {
      const std::span<Contender> left(contenders_.data(), contender_count_);
      Contender& next = *std::ranges::min_element(left, {}, &Contender::squared_bound);
      if (next.squared_bound > squared_limit_) break;
      internal::Spend(internal::Parts::Chain(spline_).degree < 4 ? 5 : 500);
      if (internal::kPrefetches && !found_) PrefetchAnswer(next.segment);
      constexpr size_t kSolver =
          internal::kSmallCode ? std::max<size_t>(kMaxDegree, 3) : kMaxDegree;
      Solve<kSolver>(std::exchange(next, left.back()).segment);
    }
    contender_count_ = 0;
  }

  template <size_t kMaxDegree>
  [[gnu::flatten, gnu::noinline]] void Solve(int segment) {
    const internal::SegmentChain<T>& chain = internal::Parts::Chain(spline_);
    const std::span<const T> points = chain.PointsOf(segment);
    const internal::SegmentFromPoint<T, kMaxDegree> seen(OffsetOf(points.front()),
                                                         chain.VelocityOf(segment), scale_);
    seen.ForEachMinimum(std::max(from_ - segment, 0.0), std::min(to_ - segment, 1.0),
                        [&](double t) { Offer(segment, t); });
  }

  // The first segment to be solved mostly wins, and then its position and distance are asked for.
  void PrefetchAnswer(int segment) const {
    internal::Parts::Arc(spline_).PrefetchSpansOf(segment);
    const std::vector<T>& terms = internal::Parts::Terms(spline_);
    if (!terms.empty())
      internal::PrefetchAll(&terms[segment * internal::kTermsPerSegment],
                            internal::kTermsPerSegment);
  }

  [[nodiscard]] T OffsetOf(const T& position) const { return position * scale_ - point_; }

  // Flattened into its callers, this would be most of their code.
  [[gnu::noinline]] static T PositionOnAnyDegree(std::span<const T> points, double t) {
    return internal::PositionOn(points, t);
  }

  [[nodiscard]] Candidate CandidateAt(int segment, double t) const {
    const std::span<const T> points = internal::Parts::Chain(spline_).PointsOf(segment);
    const Box<T> box = BoxAround(points);
    const T position = points.size() == 4
                           ? CubicBezier<T>{points[0], points[1], points[2], points[3]}.At(t)
                           : PositionOnAnyDegree(points, t);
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
  [[nodiscard, gnu::noinline]] bool IsNearerBeforeSeam(const Candidate& seam) const {
    const double overshoot = Dot(seam.offset, spline_.Direction(spline_.segment_count()));
    return overshoot > seam.rounding * scale_ + kExtentRounding * seam.gap;
  }

  [[gnu::flatten, gnu::noinline]] void Offer(int segment, double t) {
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

  const Tree& tree_;
  const Spline<T>& spline_;
  double scale_;
  T point_;
  typename Tree::Coordinates point_in_tree_;
  // From scaled gaps to the tree's units.
  double tree_scale_;
  // The range of `u` in hand.
  double from_ = 0;
  double to_ = 0;
  int first_segment_ = 0;
  int last_segment_ = 0;
  bool crosses_seam_ = false;
  std::array<Contender, 16> contenders_;
  size_t contender_count_ = 0;

  bool found_ = false;
  // The nearest so far, and of those that tie with it the one with the lowest `u`.
  Candidate least_;
  Candidate best_;
  double best_u_ = 0;
  // Nothing beyond this can tie with the answer.
  double squared_limit_ = std::numeric_limits<double>::max();
  // The same for the tree's boxes. It starts above any true gap, and below that of no box.
  float squared_box_limit_ = 0x1p126F;
};

template <BuiltInPoint T>
NearestIndex<T>::NearestIndex(const Spline<T>& spline) {
  if (const auto* route = internal::Parts::Route(spline)) {
    std::map<const Spline<T>*, std::shared_ptr<const NearestIndex>> made;
    std::vector<std::shared_ptr<const NearestIndex>> stretches;
    for (const auto& under : route->splines) {
      auto& index = made[under.get()];
      if (!index) index = std::make_shared<NearestIndex>(*under);
      stretches.push_back(index);
    }
    Build(spline, std::move(stretches));
    return;
  }
  internal::Stages all;
  Build(spline, all);
}

template <BuiltInPoint T>
void NearestIndex<T>::Build(const Spline<T>& spline, internal::Stages& stages) {
  spline_ = &spline;
  tree_.Build(internal::Parts::Chain(spline), spline.segment_count(), stages);
}

template <BuiltInPoint T>
void NearestIndex<T>::Build(const Spline<T>& route,
                            std::vector<std::shared_ptr<const NearestIndex>> stretches) {
  spline_ = &route;
  for (const auto& stretch : internal::Parts::Route(route)->legs.stretches()) {
    auto& index = stretches[stretches_.size()];
    const T middle = index->spline_->AtDistance(stretch.from + (stretch.to - stretch.from) / 2);
    stretches_.push_back({std::move(index), middle});
  }
}

template <BuiltInPoint T>
double NearestIndex<T>::FindOnRoute(const T& point, std::optional<DistanceWindow> window) const {
  return internal::NearestOnRoute(
      internal::Parts::Route(*spline_)->legs, window,
      [&](size_t i) { return Magnitude<T>(stretches_[i].middle - point); },
      [&](size_t i, DistanceWindow part) {
        const NearestPlace<T> found = stretches_[i].index->Find(point, part);
        return internal::NearestOnStretch{found.u, found.distance, found.gap};
      });
}

template <BuiltInPoint T>
NearestPlace<T> NearestIndex<T>::Find(const T& point, std::optional<DistanceWindow> window) const {
  const T finite = MadeFinite(point);
  const double u =
      stretches_.empty() ? Search(*this, finite).Run(window) : FindOnRoute(finite, window);
  const T position = spline_->At(u);
  return {u, spline_->DistanceAt(u), position, Magnitude<T>(position - finite)};
}

template class NearestIndex<double>;
template class NearestIndex<Vec2>;
template class NearestIndex<Vec3>;
template class NearestIndex<Vec4>;

}  // namespace curvecast
