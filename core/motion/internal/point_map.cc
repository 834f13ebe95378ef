#include "curvecast/core/motion/internal/point_map.h"

#include <algorithm>

namespace curvecast::internal {

PointMap::PointMap(const Way& was, const Way& is) : was_(was), is_(is) {
  const auto a = was.fingerprints();
  const auto b = is.fingerprints();
  front_ = pairs_ = a.size();
  if (a.size() == b.size()) return;
  front_ = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  const size_t back = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  // The two runs may share a point, as when a detour leaves from it and comes back to it.
  pairs_ = std::min(front_ + back, std::min(a.size(), b.size()) + 1);
}

size_t PointMap::PointOf(const Way& way, size_t pair) const {
  return pair < front_ ? pair : way.fingerprints().size() - (pairs_ - pair);
}

std::optional<PointMap::Pair> PointMap::JointFrom(ptrdiff_t pair, int step) const {
  for (; pair >= 0 && pair < static_cast<ptrdiff_t>(pairs_); pair += step) {
    const size_t old_point = PointOf(was_, pair);
    const size_t new_point = PointOf(is_, pair);
    if (was_.IsJoint(old_point) && is_.IsJoint(new_point))
      return Pair{was_.DistanceOfPoint(old_point), is_.DistanceOfPoint(new_point)};
  }
  return std::nullopt;
}

double PointMap::At(double distance) const {
  ptrdiff_t passed = 0;
  for (auto ahead = static_cast<ptrdiff_t>(pairs_); passed < ahead;) {
    const ptrdiff_t middle = (passed + ahead) / 2;
    if (was_.DistanceOfPoint(PointOf(was_, middle)) < distance) {
      passed = middle + 1;
    } else {
      ahead = middle;
    }
  }
  std::optional<Pair> from = JointFrom(passed - 1, -1);
  std::optional<Pair> to = JointFrom(passed, 1);
  // Round a closed path, the stretch through the seam lies between the last pair and the first.
  const bool round = was_.closed() && is_.closed();
  const auto a_lap_on = [&](std::optional<Pair> pair, int laps) {
    if (pair) pair = Pair{pair->was + laps * was_.length(), pair->is + laps * is_.length()};
    return pair;
  };
  if (round && !from) from = a_lap_on(JointFrom(static_cast<ptrdiff_t>(pairs_) - 1, -1), -1);
  if (round && !to) to = a_lap_on(JointFrom(0, 1), 1);
  // A closed B-spline's first point lies before the seam, so the place may be past that too.
  if (round && to && distance > to->was) {
    from = to;
    to = a_lap_on(JointFrom(1, 1), 1);
  }
  const Pair start = from.value_or(Pair{0, 0});
  const Pair end = to.value_or(Pair{was_.length(), is_.length()});

  const double share = end.was > start.was ? (distance - start.was) / (end.was - start.was) : 1;
  double found = start.is + (end.is - start.is) * share;
  if (is_.closed() && found < 0) found += is_.length();
  if (is_.closed() && found > is_.length()) found -= is_.length();
  return std::clamp(found, 0.0, is_.length());
}

}  // namespace curvecast::internal
