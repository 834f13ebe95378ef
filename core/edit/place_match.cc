#include "curvecast/core/edit/place_match.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

// Nearest places are found for so many samples of each old segment, but at most so many of a
// stretch.
constexpr double kSamplesPerSegment = 64;
constexpr double kMostSamples = 4096;
// Places that were apart stay apart, by at least this share of what even spacing would give.
constexpr double kSlowestShare = 0.01;

double DistanceOfPoint(const Path<Vec4>& path, size_t point) {
  return path.spline().DistanceAt(path.UOfPoint(point));
}

}  // namespace

PlaceMatch::PlaceMatch(const Path<Vec4>& before, const SplineEdit& edit, const Path<Vec4>& after,
                       Rule rule)
    : before_(before),
      after_(after),
      rule_(rule),
      // Each distance is within 1e-8 of its spline's length.
      slack_(4e-8 * std::max(before.spline().length(), after.spline().length())),
      heirs_(before.point_count()) {
  for (size_t i = 0; i < edit.origins.size(); ++i) {
    if (const auto& origin = edit.origins[i]) heirs_[*origin] = i;
  }
  std::vector<Pair> pairs = SharedJoints(edit);
  AddEnds(pairs);
  for (size_t i = 0; i < pairs.size(); ++i) {
    internal::Spend(10);
    if (i > 0 && rule == Rule::kNearest && !IsUnchanged(pairs[i - 1], pairs[i]))
      AddNearest(pairs[i - 1], pairs[i]);
    distances_.before.push_back(pairs[i].before);
    distances_.after.push_back(pairs[i].after);
  }
}

double PlaceMatch::Before(double distance) const {
  const Spline<Vec4>& curve = after_.spline();
  if (curve.closed() && distance > After(before_.spline().length())) distance -= curve.length();
  if (curve.closed() && distance < After(0)) distance += curve.length();
  return distances_.Before(distance);
}

std::optional<size_t> PlaceMatch::PointAfter(size_t point) const {
  const std::optional<size_t> heir = heirs_[point];
  if (!heir || rule_ == Rule::kShare) return heir;
  const Spline<Vec4>& curve = after_.spline();
  const double gap =
      std::abs(After(DistanceOfPoint(before_, point)) - DistanceOfPoint(after_, *heir));
  const bool is_there =
      gap <= slack_ || (curve.closed() && std::abs(gap - curve.length()) <= slack_);
  return is_there ? heir : std::nullopt;
}

// The ends of segments that both splines have, in order. On a closed spline the new distances run
// on through the seam.
std::vector<PlaceMatch::Pair> PlaceMatch::SharedJoints(const SplineEdit& edit) const {
  std::vector<Vec2> joints;
  for (size_t i = 0; i < edit.origins.size(); ++i) {
    const auto& origin = edit.origins[i];
    if (!origin) continue;
    const double was = before_.UOfPoint(*origin);
    const double is = after_.UOfPoint(i);
    if (is != std::floor(is)) continue;
    if (rule_ == Rule::kShare ||
        internal::Magnitude(before_.spline().At(was) - after_.spline().At(is)) <= slack_)
      joints.push_back({was, is});
  }
  std::ranges::stable_sort(joints, {}, [](const Vec2& joint) { return joint[0]; });
  std::vector<Pair> pairs;
  for (const Vec2& joint : joints) {
    const bool is_past_seam = after_.spline().closed() && joint[1] < joints.front()[1];
    pairs.push_back(
        {before_.spline().DistanceAt(joint[0]),
         after_.spline().DistanceAt(joint[1]) + (is_past_seam ? after_.spline().length() : 0)});
  }
  return pairs;
}

// Makes the pairs cover the whole of the old spline.
void PlaceMatch::AddEnds(std::vector<Pair>& pairs) {
  const Pair lengths = {before_.spline().length(), after_.spline().length()};
  if (!before_.spline().closed()) {
    if (pairs.empty() || pairs.front().before > 0) pairs.insert(pairs.begin(), {0, 0});
    if (pairs.size() == 1 || pairs.back().before < lengths.before) pairs.push_back(lengths);
    return;
  }
  if (pairs.empty()) {
    const NearestPlace<Vec4> start = Index().Find(before_.spline().At(0));
    error_ = start.gap;
    pairs.push_back({0, start.distance});
  }
  const Pair first = pairs.front();
  const Pair last = pairs.back();
  pairs.push_back({first.before + lengths.before, first.after + lengths.after});
  if (first.before > 0)
    pairs.insert(pairs.begin(), {last.before - lengths.before, last.after - lengths.after});
}

bool PlaceMatch::IsUnchanged(const Pair& from, const Pair& to) const {
  const Pair span = {to.before - from.before, to.after - from.after};
  const auto is_same_at = [&](double share) {
    return internal::Magnitude(before_.spline().AtDistance(from.before + share * span.before) -
                               after_.spline().AtDistance(from.after + share * span.after)) <=
           slack_;
  };
  return std::abs(span.before - span.after) <= slack_ && is_same_at(0.3) && is_same_at(0.6);
}

// Adds pairs between two, which are not added.
void PlaceMatch::AddNearest(const Pair& from, const Pair& to) {
  const Spline<Vec4>& old = before_.spline();
  const Spline<Vec4>& curve = after_.spline();
  if (!(to.before > from.before)) return;
  // The samples are even in `u`, so that each old point's own place is among them.
  const auto u_at = [&](double distance) {
    const double laps = old.closed() ? std::floor(distance / old.length()) : 0;
    return old.UAt(distance - laps * old.length()) + laps * old.segment_count();
  };
  const double first_u = u_at(from.before);
  const double last_u = u_at(to.before);
  const double step = std::max(1 / kSamplesPerSegment, (last_u - first_u) / kMostSamples);
  const double slowest = kSlowestShare * (to.after - from.after) / (to.before - from.before);
  const DistanceWindow window = {(from.after + to.after) / 2, (to.after - from.after) / 2};

  Pair last = from;
  for (auto i = static_cast<int64_t>(std::round(first_u / step)) + 1;; ++i) {
    const double u = static_cast<double>(i) * step;
    if (u > last_u - step / 2) break;
    internal::Spend(30);
    const double laps = old.closed() ? std::floor(u / old.segment_count()) : 0;
    const double before =
        std::clamp(old.DistanceAt(u - laps * old.segment_count()) + laps * old.length(),
                   last.before, to.before);
    const Vec4 position = old.At(u);
    double after = Index().Find(position, window).distance;
    if (curve.closed() && curve.length() > 0) {
      const double even = from.after + (before - from.before) * slowest / kSlowestShare;
      after += std::round((even - after) / curve.length()) * curve.length();
    }
    after = std::max(after, last.after + slowest * (before - last.before));
    after = std::max(last.after, std::min(after, to.after - slowest * (to.before - before)));
    error_ = std::max(error_, internal::Magnitude(curve.AtDistance(after) - position));
    last = {before, after};
    distances_.before.push_back(before);
    distances_.after.push_back(after);
  }
  for (const Pair& end : {from, to})
    error_ = std::max(
        error_, internal::Magnitude(curve.AtDistance(end.after) - old.AtDistance(end.before)));
}

const NearestIndex<Vec4>& PlaceMatch::Index() {
  return index_ ? *index_ : index_.emplace(after_.spline());
}

}  // namespace curvecast
