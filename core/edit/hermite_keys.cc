#include "curvecast/core/edit/hermite_keys.h"

#include <algorithm>
#include <array>

#include "curvecast/core/curves/bezier.h"
#include "curvecast/core/edit/key_values.h"
#include "curvecast/core/tracks/internal/piece.h"

namespace curvecast::internal {
namespace {

// How near the keys stay to an ease that is no cubic, as a share of its change. Expo and elastic
// themselves jump by 2^-10 at an end.
constexpr double kEaseTolerance = 1e-3;
constexpr int kMostHalvings = 12;
// A handle that stands upright has no slope, so it is given this much time.
constexpr double kLeastWeight = 1e-9;

// The fractions of an ease at which one formula gives way to another.
std::vector<double> BreaksOf(Ease ease) {
  std::vector<double> breaks;
  const bool is_in_out = static_cast<int>(ease) % 3 == 2;
  if (is_in_out) breaks.push_back(0.5);
  if (ease < Ease::kBounceIn) return breaks;
  for (const double landing : {1 / 2.75, 2 / 2.75, 2.5 / 2.75}) {
    if (is_in_out) breaks.insert(breaks.end(), {(1 - landing) / 2, (1 + landing) / 2});
    if (!is_in_out) breaks.push_back(ease == Ease::kBounceOut ? landing : 1 - landing);
  }
  return breaks;
}

// Follows an eased interval with kHermite keys.
class EaseFollower {
 public:
  EaseFollower(const Piece<Vec4>& piece, const Key<Vec4>& first, const Key<Vec4>& last)
      : piece_(piece), keys_{first}, last_(last) {
    const Vec4 end = ValueAt(piece, nullptr, 1);
    tolerance_ = kEaseTolerance * Length(end - piece.value);
    is_negated_ = piece.rotation && Dot(end, Normalized(last.value)) < 0;
    if (is_negated_) last_.value = Vec4{} - last.value;
  }

  // Adds keys up to one at `time_ms`.
  void Reach(double time_ms) {
    std::vector<double> goals = {time_ms};
    while (!goals.empty()) {
      std::array<Key<Vec4>, 2> pair = Between(keys_.back(), goals.back());
      const double error = ErrorOf(pair);
      const double middle_ms = pair[0].time_ms + (pair[1].time_ms - pair[0].time_ms) / 2;
      const bool can_halve = middle_ms > pair[0].time_ms && middle_ms < pair[1].time_ms &&
                             middle_ms - pair[0].time_ms > piece_.length_ms / (1 << kMostHalvings);
      // The margin is for what lies between the samples, and for rounding where nothing changes.
      if (error > 0.98 * tolerance_ + 1e-14 * Length(piece_.value) && can_halve) {
        goals.push_back(middle_ms);
        continue;
      }
      if (error > 1e-6 * tolerance_) error_ = std::max(error_, error);
      keys_.back() = pair[0];
      keys_.push_back(pair[1]);
      goals.pop_back();
    }
  }

  [[nodiscard]] const Keys& keys() const { return keys_; }
  [[nodiscard]] double error() const { return error_; }
  // Whether the short way arrives at the negative of the last key.
  [[nodiscard]] bool is_negated() const { return is_negated_; }

 private:
  [[nodiscard]] bool is_arc() const {
    return piece_.ease >= Ease::kCircIn && piece_.ease <= Ease::kCircInOut;
  }

  [[nodiscard]] std::array<Key<Vec4>, 2> Between(Key<Vec4> from, double time_ms) const {
    Key<Vec4> to = last_;
    if (time_ms < last_.time_ms)
      to = {time_ms, ValueAt(piece_, nullptr, piece_.Fraction(time_ms)), Interp::kHermite};
    // Just inside, since a bounce has another slope on each side of a landing.
    const double start = piece_.Fraction(from.time_ms);
    const double end = piece_.Fraction(time_ms);
    const double inset = std::min(1e-12, (end - start) / 2);
    const auto slope = [&](const Key<Vec4>& key, double fraction) {
      const double scale = piece_.rotation ? Length(key.value) : 1;
      return RateAt(piece_, nullptr, fraction) * scale / piece_.length_ms;
    };
    const bool is_bounce = piece_.ease >= Ease::kBounceIn;
    from.interp = Interp::kHermite;
    from.out_slope = slope(from, is_bounce ? start + inset : start);
    to.in_slope = slope(to, is_bounce ? end - inset : end);
    from.out_weight = kPlainWeight;
    to.in_weight = kPlainWeight;
    if (is_arc()) WeighArc(start, end, from.out_weight, to.in_weight);
    return {from, to};
  }

  // The usual handles of a circle's arc: the chord over 3 cos²(angle / 4).
  void WeighArc(double start, double end, double& leaving, double& arriving) const {
    const auto way_at = [&](double fraction) {
      const Vec2 way = {1, EaseRate(piece_.ease, fraction)};
      return way / Length(way);
    };
    const Vec2 chord = {end - start, Eased(piece_.ease, end) - Eased(piece_.ease, start)};
    const double half_cosine = std::sqrt((1 + Dot(way_at(start), way_at(end))) / 2);
    const double arm = Length(chord) / (1.5 * (1 + half_cosine)) / chord[0];
    if (!std::isfinite(arm)) return;
    leaving = std::min(arm * way_at(start)[0], 1.0);
    arriving = std::min(arm * way_at(end)[0], 1.0);
  }

  [[nodiscard]] double ErrorOf(const std::array<Key<Vec4>, 2>& pair) const {
    constexpr int kSamples = 32;
    const Piece<Vec4> made = MakePiece<Vec4>(pair, 0, {.rotation = piece_.rotation});
    const Weights weights = WeightsOf<Vec4>(pair, 0);
    double error = 0;
    const auto measure = [&](double share) {
      const double fraction =
          piece_.Fraction(made.start_ms) + share * made.length_ms / piece_.length_ms;
      error = std::max(error,
                       Length(ValueAt(made, &weights, share) - ValueAt(piece_, nullptr, fraction)));
    };
    for (int i = 1; i < kSamples; ++i) {
      const double even = static_cast<double>(i) / kSamples;
      measure(even * even * (3 - 2 * even));
      if (!is_arc()) continue;
      // Where a circle stands upright, an instant is worth much of the value.
      const double near_end = std::ldexp(i % 2 == 0 ? 1.0 : 0.7, -4 - i / 2);
      measure(near_end);
      measure(1 - near_end);
    }
    return error;
  }

  Piece<Vec4> piece_;
  Keys keys_;
  Key<Vec4> last_;
  double tolerance_ = 0;
  double error_ = 0;
  bool is_negated_ = false;
};

// Gives two keys the handles of a Bézier curve in time and value. Returns false if a weight had to
// be cut down to 1.
bool SetHandles(const CubicBezier<double>& times, const CubicBezier<Vec4>& values, Key<Vec4>& from,
                Key<Vec4>& to) {
  const double length_ms = to.time_ms - from.time_ms;
  const double span = times.p3 - times.p0;
  const double leaving = std::max(kLeastWeight, (times.p1 - times.p0) / span);
  const double arriving = std::max(kLeastWeight, (times.p3 - times.p2) / span);
  from.out_slope = (values.p1 - values.p0) / (leaving * length_ms);
  to.in_slope = (values.p3 - values.p2) / (arriving * length_ms);
  from.out_weight = std::min(leaving, 1.0);
  to.in_weight = std::min(arriving, 1.0);
  return std::max(leaving, arriving) <= 1 + 1e-12;
}

// Returns false if the halves could not be given their exact handles.
bool SplitOnce(Keys& keys, size_t index, double time_ms) {
  Key<Vec4>& from = keys[index];
  Key<Vec4>& to = keys[index + 1];
  const Piece<Vec4> piece = MakePiece<Vec4>(keys, index, {});
  Key<Vec4> key{time_ms, {}, Interp::kHermite};
  bool is_exact = true;
  if (piece.form == Form::kCubic) {
    key.value = piece.Cubic(piece.Fraction(time_ms));
    key.in_slope = key.out_slope = piece.CubicRate(piece.Fraction(time_ms)) / piece.length_ms;
  } else {
    const Weights weights = WeightsOf<Vec4>(keys, index);
    const double at = Solve(weights, piece.Fraction(time_ms)).parameter;
    const auto times = CubicBezier<double>{0, weights.leaving, 1 - weights.arriving, 1}.Split(at);
    const auto values = CubicBezier<Vec4>{from.value, from.value + piece.linear / 3.0,
                                          to.value - piece.CubicRate(1) / 3.0, to.value}
                            .Split(at);
    key.value = values.first.p3;
    is_exact = SetHandles(times.first, values.first, from, key);
    is_exact = SetHandles(times.second, values.second, key, to) && is_exact;
    // They differ by rounding alone, and a key with one slope is known to be smooth.
    if (std::min(key.in_weight, key.out_weight) > kLeastWeight) key.out_slope = key.in_slope;
  }
  keys.insert(keys.begin() + static_cast<ptrdiff_t>(index) + 1, key);
  return is_exact;
}

}  // namespace

void FreezeCubics(EditedTrack& track, std::span<const size_t> indices) {
  Keys& keys = track.keys;
  // A slope depends on values and times alone, and a negated neighbour is the same to it.
  for (const size_t i : indices) {
    if (!Lasts<Vec4>(keys, i) || keys[i].interp != Interp::kCubic) continue;
    if (track.options.rotation && HaveOppositeSigns(keys[i].value, keys[i + 1].value))
      NegateFrom(keys, i + 1);
    keys[i].interp = Interp::kHermite;
    keys[i].out_slope = CubicTangent<Vec4>(keys, i, 1, track.options);
    keys[i + 1].in_slope = CubicTangent<Vec4>(keys, i + 1, 1, track.options);
    keys[i].out_weight = kPlainWeight;
    keys[i + 1].in_weight = kPlainWeight;
  }
}

double FreezeEase(EditedTrack& track, size_t index, double time_ms) {
  Keys& keys = track.keys;
  const Piece<Vec4> piece = MakePiece<Vec4>(keys, index, track.options);
  const double end_ms = keys[index + 1].time_ms;
  std::vector<double> goals = {time_ms, end_ms};
  for (const double fraction : BreaksOf(piece.ease)) {
    const double break_ms = piece.start_ms + fraction * piece.length_ms;
    const bool is_apart = std::abs(break_ms - time_ms) > 1e-12 * piece.length_ms;
    if (is_apart && break_ms > piece.start_ms && break_ms < end_ms) goals.push_back(break_ms);
  }
  std::ranges::sort(goals);
  goals.erase(std::unique(goals.begin(), goals.end()), goals.end());
  EaseFollower follower(piece, keys[index], keys[index + 1]);
  for (const double goal_ms : goals) follower.Reach(goal_ms);

  const Keys& made = follower.keys();
  if (follower.is_negated()) NegateFrom(keys, index + 1);
  keys[index] = made.front();
  keys[index + 1].in_slope = made.back().in_slope;
  keys[index + 1].in_weight = made.back().in_weight;
  keys.insert(keys.begin() + static_cast<ptrdiff_t>(index) + 1, made.begin() + 1, made.end() - 1);
  return follower.error();
}

void SplitHermite(Keys& keys, size_t index, double time_ms, bool exact) {
  const std::array<Key<Vec4>, 2> old = {keys[index], keys[index + 1]};
  if (SplitOnce(keys, index, time_ms) || !exact) return;
  // On each side of where time runs slowest, every handle stays within its interval.
  const double a = old[0].out_weight;
  const double b = old[1].in_weight;
  const double slowest =
      CubicBezier<double>{0, a, 1 - b, 1}.At((2 * a + b - 1) / (3 * (a + b) - 2));
  const double slowest_ms = old[0].time_ms + slowest * (old[1].time_ms - old[0].time_ms);
  if (!(slowest_ms > old[0].time_ms && slowest_ms < old[1].time_ms) || slowest_ms == time_ms)
    return;
  keys.erase(keys.begin() + static_cast<ptrdiff_t>(index) + 1);
  std::ranges::copy(old, keys.begin() + static_cast<ptrdiff_t>(index));
  SplitOnce(keys, index, slowest_ms);
  SplitOnce(keys, time_ms < slowest_ms ? index : index + 1, time_ms);
}

}  // namespace curvecast::internal
