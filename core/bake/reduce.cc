#include "curvecast/core/bake/reduce.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <optional>
#include <utility>

#include "curvecast/core/bake/internal/reduce_reach.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/tracks/internal/key_checks.h"
#include "curvecast/core/tracks/track.h"

// The original is cut into stretches on which it is a cubic in time, exactly or to a known slack.
// Its difference from a candidate piece is then a cubic too, and so lies in the hull of four
// control points: that bounds the error at every instant, and not just at samples.

namespace curvecast {
namespace {

using internal::Form;
using internal::Lasts;
using internal::Piece;

// A cubic as a Bézier curve.
template <typename T>
using Controls = std::array<T, 4>;

// The cubic that has these values at 0, 1/3, 2/3 and 1.
template <typename T>
Controls<T> CubicThrough(const std::array<T, 4>& at) {
  const T first = at[1] - at[0];
  const T second = at[2] - at[0];
  const T third = at[3] - at[0];
  return {at[0], at[0] + (first * 3.0 - second * 1.5 + third / 3.0),
          at[0] + (second * 3.0 - first * 1.5 - third * (5.0 / 6)), at[3]};
}

template <typename T>
std::pair<Controls<T>, Controls<T>> Split(const Controls<T>& c, double s) {
  const auto mix = [s](const T& a, const T& b) -> T { return a + (b - a) * s; };
  const T left = mix(c[0], c[1]);
  const T centre = mix(c[1], c[2]);
  const T right = mix(c[2], c[3]);
  const T before = mix(left, centre);
  const T after = mix(centre, right);
  const T point = mix(before, after);
  return {{c[0], left, before, point}, {point, after, right, c[3]}};
}

// True only if the cubic stays within `radius` of zero. Not a number does not.
template <typename T>
bool StaysWithin(const Controls<T>& c, double radius, int halvings = 3) {
  const auto inside = [&](const T& point) { return Length(point) <= radius; };
  if (!inside(c[0]) || !inside(c[3])) return false;
  if (inside(c[1]) && inside(c[2])) return true;
  if (halvings == 0) return false;
  const auto halves = Split(c, 0.5);
  return StaysWithin(halves.first, radius, halvings - 1) &&
         StaysWithin(halves.second, radius, halvings - 1);
}

// The angle between two unit vectors, accurate also when it is tiny.
double AngleBetween(const Vec4& a, const Vec4& b) {
  return 2 * Atan2(Length(a - b), Length(a + b));
}

// Whether the way from rotation key `i` leads to the negative of the next key.
bool ArrivesAtNegative(std::span<const Key<Vec4>> keys, size_t i) {
  const Vec4& from = keys[i].value;
  const Vec4& to = keys[i + 1].value;
  if (Lasts(keys, i) && keys[i].interp == Interp::kHermite) return false;
  if (Lasts(keys, i) && keys[i].interp == Interp::kCubic) {
    return internal::HaveOppositeSigns(from, to);
  }
  return Dot(Normalized(from), Normalized(to)) < 0;
}

// Gives quaternions the signs that make their motion continuous, and length 1 unless the length
// shapes a cubic. `keys` are the `original` ones, with kHermite in place of kCubic.
void AlignRotations(std::span<const Key<Vec4>> original, std::vector<Key<Vec4>>& keys) {
  for (size_t i = 0; i < keys.size(); ++i) {
    Key<Vec4>& key = keys[i];
    if (i > 0 && keys[i - 1].interp == Interp::kHermite) continue;
    if (key.interp != Interp::kHermite) key.value = Normalized(key.value);
  }
  double sign = 1;
  for (size_t i = 1; i < keys.size(); ++i) {
    Key<Vec4>& key = keys[i];
    if (ArrivesAtNegative(original, i - 1)) sign = -sign;
    // Adding zero turns -0 into 0.
    key.value = key.value * sign + Vec4{};
    if (key.in_slope) key.in_slope = *key.in_slope * sign;
    if (key.out_slope) key.out_slope = *key.out_slope * sign;
  }
}

// The same motion, by keys whose pieces do not depend on their neighbours.
template <typename T>
std::vector<Key<T>> SelfContained(std::span<const Key<T>> keys, TrackOptions options) {
  std::vector<Key<T>> result(keys.begin(), keys.end());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!Lasts(keys, i)) result[i].interp = Interp::kLinear;
    if (result[i].interp != Interp::kCubic) continue;
    result[i].interp = Interp::kHermite;
    result[i].out_slope = internal::CubicTangent(keys, i, 1, options);
    result[i + 1].in_slope = internal::CubicTangent(keys, i + 1, 1, options);
    result[i].out_weight = result[i + 1].in_weight = kPlainWeight;
  }
  if constexpr (std::same_as<T, Vec4>) {
    if (options.rotation) AlignRotations(keys, result);
  }
  return result;
}

// A piece of the result: `from` holds what concerns its leaving, and `to` its arriving.
template <typename T>
struct Link {
  Key<T> from;
  Key<T> to;
};

template <typename T>
class Reducer {
 public:
  Reducer(std::span<const Key<T>> keys, TrackOptions options, double tolerance,
          std::stop_token stop)
      : stop_(std::move(stop)),
        keys_(SelfContained(keys, options)),
        options_(options),
        // A vector within sin(a) of a unit quaternion is a rotation within 2a of it.
        radius_(options.rotation ? Sin(std::min(tolerance, kPi / 2) / 2) : tolerance) {
    const size_t last = keys.size() - 1;
    if (options.smooth_loop && last > 0) {
      if (keys[0].interp == Interp::kCubic) first_slope_ = keys_[0].out_slope;
      if (keys[last - 1].interp == Interp::kCubic) last_slope_ = keys_[last].in_slope;
    }
    for (size_t i = 0; i < last && !stop_.stop_requested(); ++i) {
      first_stretches_.push_back(stretches_.size());
      roles_.push_back(AddPiece(i));
    }
    first_stretches_.push_back(stretches_.size());
  }

  // Of no use if it was stopped.
  [[nodiscard]] std::vector<Key<T>> Reduce() const {
    std::vector<Key<T>> result = {Bare(0)};
    size_t limit = 0;
    for (size_t from = 0; from + 1 < keys_.size() && !stop_.stop_requested();) {
      if (limit <= from) limit = NextKept(from);
      Link<T> link = {keys_[from], keys_[from + 1]};
      from = internal::FarthestReach(from, from + 1, limit, [&](size_t to) {
        if (stop_.stop_requested()) return false;
        internal::Spend(10 * (to - from));
        const std::optional<Link<T>> found = Fit(from, to);
        if (found) link = *found;
        return found.has_value();
      });
      result.push_back(Bare(from));
      Connect(link, result[result.size() - 2], result.back());
    }
    return result;
  }

 private:
  enum class Role {
    kFree,
    kStep,   // It ends in a step, so only a hold may replace it.
    kFixed,  // A jump, or a curve too intricate to follow at this tolerance.
  };

  struct Stretch {
    // The fractions of its piece at which it starts and ends.
    double from;
    double to;
    // At its ends and thirds.
    std::array<T, 4> values;
    // How far the original may be from the cubic through them, as a share of the radius.
    double slack;
  };

  [[nodiscard]] Key<T> Bare(size_t i) const { return {keys_[i].time_ms, keys_[i].value}; }

  static void Connect(const Link<T>& link, Key<T>& from, Key<T>& to) {
    from.interp = link.from.interp;
    from.ease = link.from.ease;
    if (from.interp != Interp::kHermite) return;
    from.out_slope = link.from.out_slope;
    from.out_weight = link.from.out_weight;
    to.in_slope = link.to.in_slope;
    to.in_weight = link.to.in_weight;
  }

  Role AddPiece(size_t i) {
    const std::span<const Key<T>> keys = keys_;
    const bool changes = keys[i].value != keys[i + 1].value;
    if (!Lasts(keys, i)) return changes ? Role::kFixed : Role::kFree;
    const Piece<T> piece = internal::MakePiece(keys, i, options_);
    const internal::Weights weights = internal::WeightsOf(keys, i);
    // An easing may swing several times, which too few probes would miss.
    const int parts = piece.form == Form::kEased ? 4 : 1;
    for (int part = 0; part < parts; ++part) {
      if (AddStretches(piece, weights, 1.0 * part / parts, (part + 1.0) / parts)) continue;
      stretches_.resize(first_stretches_.back());
      return Role::kFixed;
    }
    return keys[i].interp == Interp::kStep && changes ? Role::kStep : Role::kFree;
  }

  bool AddStretches(const Piece<T>& piece, const internal::Weights& weights, double from,
                    double to) {
    constexpr double kNarrowest = 1.0 / 16;
    constexpr double kMostSlack = 1.0 / 8;
    // Between the probes, as beside a bounce, the miss may be this many times theirs.
    constexpr double kSafety = 4;
    const auto at = [&](double s) {
      return internal::ValueAt(piece, &weights, from + (to - from) * s);
    };
    Stretch stretch = {from, to, {at(0), at(1.0 / 3), at(2.0 / 3), at(1)}, 0};
    if (piece.rotation || piece.form > Form::kCubic) {
      const Controls<T> cubic = CubicThrough(stretch.values);
      for (const double s : {1.0 / 24, 1.0 / 6, 5.0 / 12, 7.0 / 12, 5.0 / 6, 23.0 / 24}) {
        const double miss = kSafety * Length((Split(cubic, s).first[3] - at(s)) / radius_);
        stretch.slack = std::isnan(miss) ? HUGE_VAL : std::max(stretch.slack, miss);
      }
    }
    if (stretch.slack <= kMostSlack) {
      stretches_.push_back(stretch);
      return true;
    }
    const double middle = (from + to) / 2;
    return to - from > kNarrowest && AddStretches(piece, weights, from, middle) &&
           AddStretches(piece, weights, middle, to);
  }

  // The first key after `from` that must stay.
  [[nodiscard]] size_t NextKept(size_t from) const {
    size_t to = from + 1;
    while (to < roles_.size() && roles_[to - 1] == Role::kFree && roles_[to] != Role::kFixed) ++to;
    return to;
  }

  // Calls `visit(stretch, start, width)` for those between two keys, until it returns false. Start
  // and width are shares of the time between the keys.
  template <typename Visit>
  bool AllStretches(size_t from, size_t to, Visit visit) const {
    const double length_ms = keys_[to].time_ms - keys_[from].time_ms;
    for (size_t i = from; i < to; ++i) {
      for (size_t k = first_stretches_[i]; k < first_stretches_[i + 1]; ++k) {
        const Stretch& stretch = stretches_[k];
        const double start = (keys_[i].time_ms - keys_[from].time_ms) / length_ms;
        const double width = (keys_[i + 1].time_ms - keys_[i].time_ms) / length_ms;
        if (!visit(stretch, start + width * stretch.from, width * (stretch.to - stretch.from))) {
          return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] std::optional<Link<T>> Fit(size_t from, size_t to) const {
    Link<T> link = {Bare(from), Bare(to)};
    const bool on_seam = (from == 0 && first_slope_) || (to + 1 == keys_.size() && last_slope_);
    if (roles_[to - 1] == Role::kStep) {
      link.from.interp = Interp::kStep;
    } else if (!on_seam && Follows(link, from, to)) {
      return link;
    } else {
      link = BestCubic(from, to);
    }
    return Follows(link, from, to) ? std::optional(link) : std::nullopt;
  }

  // The kHermite piece with the least squared error. It keeps the slopes at a smooth seam.
  [[nodiscard]] Link<T> BestCubic(size_t from, size_t to) const {
    Link<T> link = {Bare(from), Bare(to)};
    const double length_ms = link.to.time_ms - link.from.time_ms;
    const T change = link.to.value - link.from.value;
    // The cubic is the straight line plus s (1 - s) ((1 - s) early + s late).
    double early_early = 0;
    double early_late = 0;
    double late_late = 0;
    T early_sum{};
    T late_sum{};
    AllStretches(from, to, [&](const Stretch& stretch, double start, double width) {
      for (int node = 0; node < 4; ++node) {
        const double s = start + width * node / 3;
        const double weight = node % 3 == 0 ? width : 3 * width;  // Simpson's 3/8 rule.
        const double early_share = s * (1 - s) * (1 - s);
        const double late_share = s * s * (1 - s);
        const T rest = stretch.values[node] - link.from.value - change * s;
        early_early += weight * early_share * early_share;
        early_late += weight * early_share * late_share;
        late_late += weight * late_share * late_share;
        early_sum = early_sum + rest * (weight * early_share);
        late_sum = late_sum + rest * (weight * late_share);
      }
      return true;
    });
    const std::optional<T> leaving = from == 0 ? first_slope_ : std::nullopt;
    const std::optional<T> arriving = to + 1 == keys_.size() ? last_slope_ : std::nullopt;
    T early = (early_sum * late_late - late_sum * early_late) /
              (early_early * late_late - early_late * early_late);
    if (arriving) early = (early_sum - (change - *arriving * length_ms) * early_late) / early_early;
    if (leaving) early = *leaving * length_ms - change;
    const T late = (late_sum - early * early_late) / late_late;
    link.from.interp = Interp::kHermite;
    link.from.out_slope = leaving.value_or((change + early) / length_ms);
    link.to.in_slope = arriving.value_or((change - late) / length_ms);
    return link;
  }

  // Whether `link` is within the tolerance all the way between two keys.
  [[nodiscard]] bool Follows(const Link<T>& link, size_t from, size_t to) const {
    const std::array<Key<T>, 2> ends = {link.from, link.to};
    const Piece<T> piece = internal::MakePiece<T>(ends, 0, options_);
    if (!internal::StaysFinite(piece)) return false;
    double arc = 0;
    if constexpr (std::same_as<T, Vec4>) {
      if (piece.rotation && !piece.is_cubic()) arc = AngleBetween(piece.value, piece.linear);
    }
    return AllStretches(from, to, [&](const Stretch& stretch, double start, double width) {
      std::array<T, 4> misses{};
      for (int node = 0; node < 4; ++node) {
        const double s = start + width * node / 3;
        const T value = piece.is_cubic() ? piece.Cubic(s) : internal::ValueAt(piece, nullptr, s);
        misses[node] = (value - stretch.values[node]) / radius_;
      }
      // A cubic through four even samples of a slerp over the angle a misses by under a^4 / 1000.
      const double squared = arc * width * arc * width;
      const double slerp_slack = squared * squared / 1000 / radius_;
      constexpr double kRoundingMargin = 1e-6;
      return StaysWithin(CubicThrough(misses), 1 - kRoundingMargin - stretch.slack - slerp_slack);
    });
  }

  std::stop_token stop_;
  std::vector<Key<T>> keys_;
  TrackOptions options_;
  // How far values may differ as vectors.
  double radius_;
  // Set where a loop's seam is smooth.
  std::optional<T> first_slope_;
  std::optional<T> last_slope_;
  std::vector<Role> roles_;  // One for each piece.
  std::vector<Stretch> stretches_;
  // Where each piece's stretches begin, and then their end.
  std::vector<size_t> first_stretches_;
};

template <typename T>
double Difference(const T& a, const T& b, [[maybe_unused]] bool rotation) {
  if constexpr (std::same_as<T, Vec4>) {
    if (rotation) return 2 * AngleBetween(a, Dot(a, b) < 0 ? b * -1.0 : b);
  }
  const double size = internal::SizeOf<T>(a - b);
  return size == 0 ? 0 : size * Length((a - b) / size);
}

// Compares the tracks as they will be played, several times in each of the original's pieces.
template <typename T>
double GreatestDifference(const TrackView<T>& original, const TrackView<T>& reduced) {
  constexpr int kProbes = 8;
  double greatest = 0;
  for (size_t i = 0; i + 1 < original.size(); ++i) {
    const double length_ms = original.KeyTimeMs(i + 1) - original.KeyTimeMs(i);
    for (int probe = 0; probe < kProbes; ++probe) {
      const double time_ms = original.KeyTimeMs(i) + length_ms / kProbes * probe;
      const double difference =
          Difference(original.At(time_ms), reduced.At(time_ms), original.rotation());
      greatest = std::isnan(difference) ? HUGE_VAL : std::max(greatest, difference);
    }
  }
  return greatest;
}

}  // namespace

template <BuiltInPoint T>
Result<ReducedKeys<T>> ReduceKeys(std::span<const Key<T>> keys, TrackOptions options,
                                  double tolerance, const std::stop_token& stop) {
  if (auto valid = internal::CheckReductionTolerance(tolerance); !valid) return Forward(valid);
  const auto original = TrackView<T>::Create(keys, Wrap::kClamp, options);
  if (!original) return Forward(original);

  std::vector<Key<T>> fewer = Reducer<T>(keys, options, tolerance, stop).Reduce();
  if (stop.stop_requested()) return Stopped();
  // A slope may overflow, or rounding exceed a tiny tolerance. The original is then the answer.
  const auto reduced = TrackView<T>::Create(fewer, Wrap::kClamp, options);
  if (reduced && fewer.size() < keys.size()) {
    const double error = GreatestDifference(*original, *reduced);
    if (error <= tolerance) return ReducedKeys<T>{std::move(fewer), error};
  }
  return ReducedKeys<T>{{keys.begin(), keys.end()}, 0};
}

template Result<ReducedKeys<double>> ReduceKeys(std::span<const Key<double>>, TrackOptions, double,
                                                const std::stop_token&);
template Result<ReducedKeys<Vec2>> ReduceKeys(std::span<const Key<Vec2>>, TrackOptions, double,
                                              const std::stop_token&);
template Result<ReducedKeys<Vec3>> ReduceKeys(std::span<const Key<Vec3>>, TrackOptions, double,
                                              const std::stop_token&);
template Result<ReducedKeys<Vec4>> ReduceKeys(std::span<const Key<Vec4>>, TrackOptions, double,
                                              const std::stop_token&);

}  // namespace curvecast
