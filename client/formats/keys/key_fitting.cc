#include "curvecast/client/formats/keys/key_fitting.h"

#include <algorithm>
#include <cmath>

namespace curvecast {
namespace {

using Keyframe = KeyedCurve::Keyframe;
using Keyframes = std::vector<Keyframe>;
using KeyWay = KeyedCurve::Way;

constexpr size_t kMostSampledKeys = 4'000'000;
// Uneven, so that whole turns between them cannot pass for no motion.
constexpr double kShares[] = {0.07, 0.29, 0.53, 0.81, 0.96};

// What lies between two breaks. Its ends are the limits from inside.
struct KeyStretch {
  Keyframe from;
  Keyframe to;
  // Unset if no two keys hold it.
  std::optional<KeyWay> way;
};

class KeyFitter {
 public:
  KeyFitter(const PropertyMotion& motion, const KeyDensity& density)
      : motion_(motion),
        step_ms_(density.step_ms),
        length_ms_(motion.breaks_ms.back()),
        instant_ms_(1e-12 * std::max(length_ms_, 1000.0)) {
    for (const double break_ms : motion.breaks_ms) {
      if (breaks_ms_.empty() || break_ms - breaks_ms_.back() > 8 * instant_ms_)
        breaks_ms_.push_back(break_ms);
    }
    breaks_ms_.back() = length_ms_;
    MeasureValues(density.tolerance);
  }

  Result<KeyedCurve> Fit() {
    if (motion_.own_keys && IsWholeMotion(*motion_.own_keys)) return *motion_.own_keys;
    std::vector<KeyStretch> stretches;
    KeyedCurve curve{.way = KeyWay::kStep, .is_rotation = motion_.is_rotation};
    bool is_exact = true;
    for (size_t i = 1; i < breaks_ms_.size(); ++i) {
      const KeyStretch& stretch = stretches.emplace_back(StretchAt(i));
      is_exact = is_exact && stretch.way.has_value();
      curve.way = std::max(curve.way, stretch.way.value_or(KeyWay::kLinear));
    }
    if (!is_exact) curve.way = KeyWay::kLinear;
    for (const KeyStretch& stretch : stretches) {
      Keyframes keys = {stretch.from, stretch.to};
      if (!stretch.way || *stretch.way > curve.way)
        keys = step_ms_ ? SampleEvenly(stretch) : Thinned(SampleFinely(stretch));
      if (sampled_ > kMostSampledKeys) {
        return Fail(ErrorCode::kResourceExhausted,
                    "takes over {} samples; bake a shorter range, or fewer samples",
                    kMostSampledKeys);
      }
      for (Keyframe& key : keys) Append(std::move(key), curve);
    }
    if (!motion_.repeats || stretches.empty()) Append(KeyAt(length_ms_), curve);
    return curve;
  }

 private:
  [[nodiscard]] double Gap(const KeyValue& a, const KeyValue& b) const {
    return GapBetween(a, b, motion_.is_rotation);
  }

  [[nodiscard]] Keyframe KeyAt(double time_ms) const {
    Keyframe key{time_ms, motion_.at(time_ms)};
    key.in_slope = key.out_slope = KeyValue(key.value.size());
    return key;
  }

  Keyframe SampleAt(double time_ms) {
    ++sampled_;
    return {time_ms, motion_.at(time_ms)};
  }

  void MeasureValues(std::optional<double> tolerance) {
    const KeyValue first = motion_.at(0);
    const KeyValue zero(first.size());
    double size = 0;
    double range = 0;
    const auto probe = [&](double time_ms) {
      const KeyValue value = motion_.at(time_ms);
      size = std::max(size, GapBetween(value, zero, false));
      range = std::max(range, Gap(value, first));
    };
    for (size_t i = 1; i < breaks_ms_.size(); ++i) {
      for (const double share : kShares) probe(std::lerp(breaks_ms_[i - 1], breaks_ms_[i], share));
    }
    for (int i = 0; i <= 61; ++i) probe(length_ms_ * i / 61);
    // A float's rounding, a few times over.
    rounding_ = motion_.is_rotation ? 4e-7 : 2e-7 * size;
    const double usual = kUsualKeyTolerance * (motion_.is_rotation ? 1 : range);
    tolerance_ = std::max(tolerance.value_or(usual), 2 * rounding_);
  }

  [[nodiscard]] bool Matches(const KeyedCurve& curve, double from_ms, double to_ms) const {
    return std::ranges::all_of(kShares, [&](double share) {
      const double time_ms = std::lerp(from_ms, to_ms, share);
      return Gap(curve.At(time_ms), motion_.at(time_ms)) <= rounding_;
    });
  }

  [[nodiscard]] bool IsWholeMotion(const KeyedCurve& curve) const {
    if (!motion_.is_from_tracks) return false;
    for (size_t i = 1; i < breaks_ms_.size(); ++i) {
      if (!Matches(curve, breaks_ms_[i - 1], breaks_ms_[i])) return false;
    }
    if (motion_.repeats && length_ms_ > 0) return true;
    return Gap(curve.At(length_ms_), motion_.at(length_ms_)) <= rounding_;
  }

  // The limit at `time_ms` from the `side`, which is 1 or -1.
  [[nodiscard]] Keyframe LimitAt(double time_ms, double side) const {
    Keyframe key = KeyAt(time_ms);
    KeyValue beside = motion_.at(time_ms + side * instant_ms_);
    if (Gap(key.value, beside) > rounding_) key.value = std::move(beside);
    return key;
  }

  // Gives the two keys the slopes of the cubic through them and the thirds.
  void FitSlopes(Keyframe& from, Keyframe& to) const {
    const double length_ms = to.time_ms - from.time_ms;
    const KeyValue early = motion_.at(from.time_ms + length_ms / 3);
    const KeyValue late = motion_.at(to.time_ms - length_ms / 3);
    for (size_t i = 0; i < early.size(); ++i) {
      const double a = from.value[i];
      const double b = to.value[i];
      from.out_slope[i] = (9 * (early[i] - a) - 4.5 * (late[i] - a) + (b - a)) / length_ms;
      to.in_slope[i] = (9 * (b - late[i]) - 4.5 * (b - early[i]) + (b - a)) / length_ms;
    }
  }

  // The one that ends at break `i`.
  [[nodiscard]] KeyStretch StretchAt(size_t i) const {
    const double from_ms = breaks_ms_[i - 1];
    const double to_ms = breaks_ms_[i];
    KeyedCurve trial{.is_rotation = motion_.is_rotation,
                     .keys = {LimitAt(from_ms, 1), LimitAt(to_ms, -1)}};
    Keyframe& from = trial.keys[0];
    Keyframe& to = trial.keys[1];
    if (!motion_.is_from_tracks) return {from, to};
    for (const KeyWay way : {KeyWay::kStep, KeyWay::kLinear, KeyWay::kCubic}) {
      if (way == KeyWay::kStep && Gap(from.value, to.value) > rounding_) continue;
      if (way != KeyWay::kStep && !motion_.is_rotation) FitSlopes(from, to);
      trial.way = way;
      // A rotation's cubic cannot be told from its normalised values.
      if (way == KeyWay::kCubic && motion_.is_rotation) break;
      if (Matches(trial, from_ms, to_ms)) return {from, to, way};
    }
    return {from, to};
  }

  // How far `key` is from the line between two others.
  [[nodiscard]] double Stray(const Keyframe& key, const Keyframe& from, const Keyframe& to) const {
    const double length_ms = to.time_ms - from.time_ms;
    const double share = length_ms > 0 ? (key.time_ms - from.time_ms) / length_ms : 0;
    return Gap(key.value, MixOf(from.value, to.value, share, motion_.is_rotation));
  }

  // Adds `to` to `keys`, after as many more as keep the lines within a quarter of the tolerance.
  void Bisect(const Keyframe& to, Keyframes& keys) {
    const double from_ms = keys.back().time_ms;
    const auto strays = [&](double share) {
      const double time_ms = std::lerp(from_ms, to.time_ms, share);
      return Stray({time_ms, motion_.at(time_ms)}, keys.back(), to) > tolerance_ / 4;
    };
    if (sampled_ <= kMostSampledKeys && (strays(0.37) || strays(0.71))) {
      if (to.time_ms - from_ms > instant_ms_) {
        Bisect(SampleAt((from_ms + to.time_ms) / 2), keys);
        return Bisect(to, keys);
      }
      keys.push_back({to.time_ms, keys.back().value});
    }
    keys.push_back(to);
  }

  Keyframes SampleFinely(const KeyStretch& stretch) {
    const double length_ms = stretch.to.time_ms - stretch.from.time_ms;
    // A mover's bends may come at any time, so it is looked at twice a frame.
    const int parts =
        motion_.is_from_tracks ? 32 : static_cast<int>(std::clamp(length_ms / 8, 32.0, 200'000.0));
    Keyframes keys = {stretch.from};
    for (int i = 1; i < parts; ++i)
      Bisect(SampleAt(stretch.from.time_ms + length_ms * i / parts), keys);
    Bisect(stretch.to, keys);
    return keys;
  }

  // Douglas and Peucker's method, with the rest of the tolerance.
  [[nodiscard]] Keyframes Thinned(const Keyframes& fine) const {
    Keyframes kept = {fine[0]};
    size_t first = 0;
    for (std::vector<size_t> ends = {fine.size() - 1}; !ends.empty();) {
      const size_t last = ends.back();
      size_t worst = first;
      double most = 0.7 * tolerance_;
      for (size_t i = first + 1; i < last; ++i) {
        const double stray = Stray(fine[i], fine[first], fine[last]);
        if (stray > most) worst = i;
        most = std::max(most, stray);
      }
      if (worst == first) {
        kept.push_back(fine[first = last]);
        ends.pop_back();
      } else {
        // Peeling a few keys at a time off a long run would take quadratic time.
        ends.push_back(last - first > 4096 ? (first + last) / 2 : worst);
      }
    }
    return kept;
  }

  // Adds `to` to `keys`, after both sides of any jump on the way there.
  void AddWithJumps(const Keyframe& to, Keyframes& keys) {
    Keyframe before = keys.back();
    Keyframe after = to;
    while (sampled_ <= kMostSampledKeys && Gap(before.value, after.value) > tolerance_) {
      if (after.time_ms - before.time_ms > instant_ms_) {
        const double middle_ms = (before.time_ms + after.time_ms) / 2;
        Keyframe middle{middle_ms, motion_.at(middle_ms)};
        const bool is_early = Gap(before.value, middle.value) > Gap(middle.value, after.value);
        (is_early ? after : before) = std::move(middle);
        continue;
      }
      AddWithJumps(before, keys);
      keys.back().time_ms = after.time_ms;
      keys.push_back(after);
      ++sampled_;
      before = std::exchange(after, to);
    }
    keys.push_back(to);
  }

  Keyframes SampleEvenly(const KeyStretch& stretch) {
    Keyframes keys = {stretch.from};
    const double first = std::floor((stretch.from.time_ms + 8 * instant_ms_) / *step_ms_);
    for (int i = 1; sampled_ <= kMostSampledKeys; ++i) {
      const double time_ms = (first + i) * *step_ms_;
      if (time_ms >= stretch.to.time_ms - 8 * instant_ms_) break;
      AddWithJumps(SampleAt(time_ms), keys);
    }
    AddWithJumps(stretch.to, keys);
    return keys;
  }

  // One key serves both sides of a break unless the value jumps, and two serve a standstill.
  void Append(Keyframe key, KeyedCurve& curve) const {
    Keyframes& keys = curve.keys;
    if (!keys.empty() && keys.back().time_ms == key.time_ms) {
      if (curve.way == KeyWay::kStep) {
        keys.pop_back();
      } else if (Gap(keys.back().value, key.value) <= 2 * rounding_) {
        keys.back().out_slope = std::move(key.out_slope);
        return;
      }
    }
    const bool stands = curve.way == KeyWay::kLinear && keys.size() > 1 &&
                        keys.back().value == key.value && keys[keys.size() - 2].value == key.value;
    if (stands) keys.pop_back();
    keys.push_back(std::move(key));
  }

  const PropertyMotion& motion_;
  std::optional<double> step_ms_;
  double length_ms_;
  // Too short for a float to show, and long enough to outlast a double's rounding.
  double instant_ms_;
  std::vector<double> breaks_ms_;
  double rounding_ = 0;
  double tolerance_ = 0;
  size_t sampled_ = 0;
};

}  // namespace

Result<KeyedCurve> FitKeys(const PropertyMotion& motion, const KeyDensity& density) {
  return KeyFitter(motion, density).Fit();
}

}  // namespace curvecast
