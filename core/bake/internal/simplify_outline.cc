#include "curvecast/core/bake/internal/simplify_outline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/math/elementary.h"

namespace curvecast::internal {
namespace {

// These are in tolerances. Stations are vertices so far apart that noise does not reorder them.
constexpr double kStationGap = 2;
// A turn is measured between arms of this length, which noise tilts by 15 degrees or so.
constexpr double kArm = 4;

constexpr double kSharpTurn = kPi / 4;

double TurnAt(const Vec4& before, const Vec4& point, const Vec4& after) {
  const Vec4 in = (point - before) * Length(after - point);
  const Vec4 out = (after - point) * Length(point - before);
  return 2 * Atan2(Length(out - in), Length(out + in));
}

}  // namespace

// The parabola that fits the vertices around one of them best, at that vertex.
struct Outline::Trend {
  Vec4 position;
  Vec4 velocity;
  // The root mean square of the vertices' distances from the parabola.
  double scatter;
};

Outline::Outline(std::vector<Vec4> vertices, bool closed, double tolerance, Pins pins)
    : vertices_(std::move(vertices)),
      closed_(closed),
      tolerance_(tolerance),
      pins_(std::move(pins)),
      along_{0} {
  std::vector<Index> stations = {0};
  for (Index i = 1; i <= last(); ++i) {
    const double gap = Length(At(i) - At(stations.back()));
    along_.push_back(along_[stations.back()] + gap);
    if (gap >= kStationGap * tolerance_ || i == last()) stations.push_back(i);
  }
  FindCorners(stations);
}

void Outline::FindCorners(const std::vector<Index>& stations) {
  const auto count = static_cast<Index>(stations.size()) - 1;
  const auto vertex_of = [&](Index station) {
    if (station < 0) return stations[station + count] - last();
    return station > count ? stations[station - count] + last() : stations[station];
  };
  const auto position = [&](Index station) { return At(vertex_of(station)); };
  // The nearest station on one side that is `arm` away. A scribble may have none for a long time.
  const auto arm_end = [&](Index station, Index side, double arm) {
    const Index room = closed_ ? count / 2 : (side < 0 ? station : count - station);
    Index steps = 0;
    while (steps < std::min<Index>(room, 16) &&
           Length(position(station + side * steps) - position(station)) < arm * tolerance_) {
      ++steps;
    }
    return station + side * steps;
  };
  const auto turn = [&](Index station, double arm) {
    const Vec4 before = position(arm_end(station, -1, arm));
    const Vec4 after = position(arm_end(station, 1, arm));
    const Vec4 point = position(station);
    // An arm that is cut short by an end shows only noise.
    if (std::min(Length(point - before), Length(after - point)) < kStationGap * tolerance_) {
      return 0.0;
    }
    return TurnAt(before, point, after);
  };

  std::vector<double> turns(count + 1);
  for (Index station = 0; station <= count; ++station) turns[station] = turn(station, kArm);
  for (Index station = 0; station < count; ++station) {
    // The corner itself may lie between two stations, and be sharper than either.
    if (turns[station] < kSharpTurn * 0.75) continue;
    const Index back = arm_end(station, -1, kArm);
    const Index ahead = arm_end(station, 1, kArm);
    bool sharpest = true;
    for (Index other = back + 1; other < ahead; ++other) {
      const double rival = turns[(other + count) % count];
      if (rival > turns[station] || (rival == turns[station] && other < station)) sharpest = false;
    }
    if (!sharpest) continue;

    const Vec4 before = position(arm_end(station, -1, 2 * kArm));
    const Vec4 after = position(arm_end(station, 1, 2 * kArm));
    // The tip is the vertex that makes the longest detour.
    const auto detour = [&](Index i) { return Length(At(i) - before) + Length(after - At(i)); };
    Index tip = vertex_of(station);
    for (Index i = vertex_of(back) + 1; i < vertex_of(ahead); ++i) {
      if (detour(i) > detour(tip)) tip = i;
    }
    // In a bend, arms twice as long turn twice as much. At a corner they turn no more.
    const double near_turn = TurnAt(position(back), At(tip), position(ahead));
    const double far_turn = TurnAt(before, At(tip), after);
    const bool sharp = near_turn >= kSharpTurn && far_turn >= kSharpTurn * 0.75;
    if (sharp && far_turn < 1.4 * near_turn) corners_.push_back((tip + last()) % last());
  }

  if (closed_) {
    for (const Index corner : std::vector(corners_)) {
      corners_.insert(corners_.end(), {corner - last(), corner + last()});
    }
  } else {
    corners_.insert(corners_.end(), {0, last()});
  }
  internal::Sort(corners_.begin(), corners_.end());
}

Outline::Index Outline::NextCorner(Index i) const {
  const auto next = std::upper_bound(corners_.begin(), corners_.end(), i);
  const auto pin = pins_.upper_bound(i);
  const Index limit = pin == pins_.end() ? last() : pin->first;
  return next == corners_.end() ? limit : std::min(*next, limit);
}

Outline::Trend Outline::TrendAt(Index i, Index from, Index to) const {
  // A sample of a wide window tells as much as all of it, and bounds the time for a joint.
  const Index stride = 1 + (to - from) / 128;
  const Index steps = (to - from) / stride;
  // Least squares by the orthogonal polynomials 1, x and x^2 - skew x - spread.
  const auto count = static_cast<double>(steps + 1);
  double centre = 0;
  for (Index k = from; k <= to; k += stride) centre += (Along(k) - Along(i)) / count;
  const auto x_of = [&](Index k) { return Along(k) - Along(i) - centre; };
  double squares = 0;
  double cubes = 0;
  Vec4 mean{};
  Vec4 slope{};
  for (Index k = from; k <= to; k += stride) {
    const double x = x_of(k);
    squares += x * x;
    cubes += x * x * x;
    mean = mean + (At(k) - At(i)) / count;
    slope = slope + (At(k) - At(i)) * x;
  }
  if (squares == 0) return {At(i), {}, 0};
  slope = slope / squares;
  const double skew = cubes / squares;
  const double spread = squares / count;
  const auto bow_of = [&](double x) { return x * (x - skew) - spread; };
  // The start value keeps the bend small where the vertices stand in only two places.
  double bows = 1e-9 * squares * spread;
  Vec4 bend{};
  for (Index k = from; k <= to; k += stride) {
    const double bow = bow_of(x_of(k));
    bows += bow * bow;
    bend = bend + (At(k) - At(i)) * bow;
  }
  bend = bend / bows;

  const auto offset_at = [&](double x) { return mean + slope * x + bend * bow_of(x); };
  const auto velocity_at = [&](double x) { return slope + bend * (2 * x - skew); };
  double scatter = 0;
  for (Index k = from; k <= to; k += stride) {
    const Vec4 miss = At(k) - At(i) - offset_at(x_of(k));
    const Vec4 velocity = velocity_at(x_of(k));
    // A miss along the way is only an error in Along.
    const double ahead = Dot(miss, velocity);
    scatter += Dot(miss, miss) - (ahead == 0 ? 0 : ahead * ahead / Dot(velocity, velocity));
  }
  return {At(i) + offset_at(-centre), velocity_at(-centre),
          std::sqrt(std::max(scatter, 0.0) / count)};
}

Joint Outline::JointAt(Index i) const {
  // Both ends of a loop must get the very same joint.
  if (closed_ && i == last()) i = 0;
  const auto next = std::lower_bound(corners_.begin(), corners_.end(), i);
  const auto pin = pins_.find(i);
  const bool is_pin = pin != pins_.end();
  const std::optional<Vec4> along = is_pin ? pin->second : std::nullopt;
  if (!closed_ && (i == 0 || i == last())) return {At(i), along, is_pin};
  if (next != corners_.end() && *next == i) return {At(i), std::nullopt};
  const Index low = corners_.empty() ? i - last() / 2 : *(next - 1);
  const Index high = corners_.empty() ? i + last() / 2 : *next;

  // A wide window averages noise away, but blurs the shape. So it doubles until the parabola no
  // longer fits, and the window of half the last good width is taken.
  const auto trend_within = [&](Index reach) {
    return TrendAt(i, std::max(low, i - reach), std::min(high, i + reach));
  };
  Trend chosen = trend_within(1);
  Trend widest = chosen;
  for (Index reach = 2; reach < 2 * std::max(i - low, high - i); reach *= 2) {
    const Trend wider = trend_within(reach);
    if (!(wider.scatter <= 0.45 * tolerance_)) break;
    chosen = std::exchange(widest, wider);
  }

  const double speed = Length(chosen.velocity);
  const Vec4 direction = speed > 0 ? chosen.velocity / speed : Vec4{1, 0, 0, 0};
  if (along) return {At(i), Dot(*along, direction) < 0 ? *along * -1.0 : *along, is_pin};
  if (is_pin) return {At(i), direction, is_pin};
  const Vec4 moved = chosen.position - At(i);
  const Vec4 aside = moved - direction * Dot(moved, direction);
  const double excess = Length(aside) / (tolerance_ / 2);
  return {At(i) + aside / std::max(excess, 1.0), direction};
}

}  // namespace curvecast::internal
