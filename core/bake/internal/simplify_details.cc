#include "curvecast/core/bake/internal/simplify_details.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"

namespace curvecast::internal {
namespace {

constexpr double kMostRollError = 0.02;
// A channel has a unit of its own, in which the tolerance may well be more than all that it varies.
constexpr double kMostChannelShare = 0.01;
// Probes may miss the very top of an error, so they are held to this share of what is allowed.
constexpr double kProbedShare = 0.8;

using GivenValues = std::vector<std::optional<double>>;

// The index of the first point that gives a value, or else the size.
size_t FirstGiven(const GivenValues& values) {
  return std::ranges::find_if(values, [](auto v) { return v.has_value(); }) - values.begin();
}

// The blossom of a Bézier curve: de Casteljau's steps, of which `late` are at `to` and the rest at
// `from`. That is control point `late` of the part between the two.
template <typename T>
T PointOfPart(std::span<const T> curve, double from, double to, size_t late) {
  std::array<T, 4> points{};
  std::ranges::copy(curve, points.begin());
  for (size_t step = 1; step < curve.size(); ++step) {
    const double t = step <= late ? to : from;
    for (size_t i = 0; i + step < curve.size(); ++i)
      points[i] = points[i] * (1 - t) + points[i + 1] * t;
  }
  return points[0];
}

template <typename T>
class DetailCarrier {
 public:
  DetailCarrier(const Path<T>& path, const PathDetails& details, double tolerance,
                const Spline<T>& fitted, SimplifiedPath<T>& result)
      : path_(path),
        details_(details),
        tolerance_(tolerance),
        fitted_(fitted),
        fitted_points_(result.spec.points),
        degree_(Parts::Chain(fitted).degree),
        result_(result) {
    for (int i = 0; i <= fitted.segment_count(); ++i) joints_.insert(i);
    ListQuantities();
  }

  bool Carry(const std::stop_token& stop) {
    if (quantities_.empty() && steps_.empty()) return true;
    ListProbes();
    while (!stop.stop_requested()) {
      Subdivide();
      if (result_.spec.points.size() >= path_.point_count()) return false;
      const auto bare = Path<T>::Create(result_.spec);
      if (!bare) return false;
      GiveValues(*bare);
      const auto simple = Path<T>::Create(result_.spec, result_.details);
      if (!simple) return false;
      if (CutWhereOff(*simple)) continue;
      Finish(simple->spline());
      return true;
    }
    return false;
  }

 private:
  // A number that varies smoothly along both paths.
  struct Quantity {
    // Where the result's values go.
    GivenValues* values;
    double allowed;
    std::function<double(const Path<T>&, double u)> at;
  };

  // Where a stepped channel takes each new value, by the fitted curve's `u`.
  struct Steps {
    GivenValues* values;
    std::map<double, double> changes;
  };

  // How a segment of the result was found to be.
  struct Verdict {
    double error = 0;
    // The greatest error as a multiple of what is allowed, and the share of the segment before it.
    double excess = 0;
    double share = 0;
  };

  void ListQuantities() {
    PathDetails& given = result_.details;
    if (path_.has_roll())
      quantities_.push_back({&given.roll, std::min(tolerance_, kMostRollError), UnwoundRoll()});
    if (FirstGiven(details_.width_left) < details_.width_left.size())
      quantities_.push_back({&given.width_left, tolerance_, &Path<T>::WidthLeft});
    if (FirstGiven(details_.width_right) < details_.width_right.size())
      quantities_.push_back({&given.width_right, tolerance_, &Path<T>::WidthRight});
    given.channels.reserve(details_.channels.size());
    for (const ChannelSpec& channel : details_.channels) {
      given.channels.push_back({channel.name, {}, channel.stepped});
      GivenValues* const values = &given.channels.back().values;
      const size_t index = path_.FindChannel(channel.name).value_or(0);
      if (channel.stepped) {
        steps_.push_back({values, ChangesOf(channel, index)});
        continue;
      }
      const Box<double>& range = path_.channels()[index].values;
      quantities_.push_back(
          {values, std::min(tolerance_, kMostChannelShare * (range.max - range.min)),
           [index](const Path<T>& path, double u) { return path.Channel(index, u).value_or(0); }});
    }
  }

  // On a closed path, the roll before the first point that gives one belongs to the end of the lap,
  // and so may be whole turns ahead. The result gives one at its very start.
  [[nodiscard]] auto UnwoundRoll() const {
    const double first_u = path_.UOfPoint(FirstGiven(details_.roll));
    const double drop = path_.Roll(std::nextafter(first_u, 0.0)) - path_.Roll(first_u);
    const double lap = path_.spline().closed() ? 2 * kPi * std::round(drop / (2 * kPi)) : 0;
    return [original = &path_, first_u, lap](const Path<T>& path, double u) {
      return path.Roll(u) - (&path == original && u < first_u ? lap : 0);
    };
  }

  // Each change gets a joint.
  std::map<double, double> ChangesOf(const ChannelSpec& channel, size_t index) {
    std::set<double> us = {0};
    for (size_t i = 0; i < channel.values.size(); ++i) {
      if (channel.values[i]) us.insert(path_.UOfPoint(i));
    }
    Spend(5 * us.size());
    std::map<double, double> changes;
    for (const double u : us) {
      const double value = path_.Channel(index, u).value_or(0);
      if (!changes.empty() && changes.rbegin()->second == value) continue;
      changes[AddJoint(result_.distances.After(path_.spline().DistanceAt(u)))] = value;
    }
    return changes;
  }

  // Returns its `u` on the fitted curve. One that is there already, but for rounding, will do.
  double AddJoint(double distance) {
    if (distance >= fitted_.length()) return fitted_.segment_count();
    const double u = fitted_.UAt(distance);
    const auto near = joints_.lower_bound(u - 1e-9);
    return *near <= u + 1e-9 ? *near : *joints_.insert(u).first;
  }

  // Between two of the original's points, each of its quantities is one monotone cubic.
  void ListProbes() {
    constexpr int kProbesPerGap = 4;
    std::vector<double> knots = {0, path_.spline().length()};
    for (size_t i = 0; i < path_.point_count(); ++i)
      knots.push_back(path_.spline().DistanceAt(path_.UOfPoint(i)));
    std::ranges::sort(knots);
    for (size_t i = 1; i < knots.size(); ++i) {
      for (int k = 0; k < kProbesPerGap && knots[i] > knots[i - 1]; ++k) {
        const double gap = knots[i] - knots[i - 1];
        probes_.push_back(result_.distances.After(knots[i - 1] + gap * k / kProbesPerGap));
      }
    }
  }

  // Makes the result's points those of the fitted curve, cut at every joint.
  void Subdivide() {
    std::vector<T>& points = result_.spec.points;
    points.clear();
    cuts_.assign(joints_.begin(), joints_.end());
    for (size_t i = 1; i < cuts_.size(); ++i) {
      const double segment = std::floor(cuts_[i - 1]);
      std::array<T, 4> curve{};
      for (size_t k = 0; k <= degree_; ++k)
        curve[k] =
            fitted_points_[(static_cast<size_t>(segment) * degree_ + k) % fitted_points_.size()];
      for (size_t k = 0; k < degree_; ++k) {
        points.push_back(PointOfPart<T>({curve.data(), degree_ + 1}, cuts_[i - 1] - segment,
                                        cuts_[i] - segment, k));
      }
    }
    if (!fitted_.closed()) points.push_back(fitted_points_.back());
  }

  // The index of the result's point at a joint. The end of a loop is its start.
  [[nodiscard]] size_t PointAt(double joint) const {
    const size_t index = std::ranges::lower_bound(cuts_, joint) - cuts_.begin();
    return index * degree_ % result_.spec.points.size();
  }

  [[nodiscard]] double OriginalU(double distance) const {
    const Spline<T>& spline = path_.spline();
    const double before = result_.distances.Before(distance);
    // The end of a loop must not pass for its start, where the roll may be whole turns less.
    return spline.UAt(spline.closed() ? std::min(before, spline.length() * (1 - 1e-12)) : before);
  }

  void GiveValues(const Path<T>& bare) {
    const size_t count = bare.point_count();
    Spend(count * (10 + 3 * quantities_.size()));
    for (const Quantity& quantity : quantities_) quantity.values->clear();
    for (size_t i = 0; i < count; ++i) {
      // The ends are given by `u`, since more points may lie on them.
      const bool is_end = !fitted_.closed() && i + 1 == count;
      const double u = i == 0   ? 0
                       : is_end ? path_.spline().segment_count()
                                : OriginalU(bare.spline().DistanceAt(bare.UOfPoint(i)));
      for (const Quantity& quantity : quantities_)
        quantity.values->emplace_back(quantity.at(path_, u));
    }
    for (const Steps& steps : steps_) {
      steps.values->assign(count, std::nullopt);
      for (const auto& [joint, value] : steps.changes) {
        std::optional<double>& given = (*steps.values)[PointAt(joint)];
        if (!given) given = value;
      }
    }
  }

  [[nodiscard]] Verdict Judge(const Path<T>& simple, int segment) const {
    constexpr int kEvenProbes = 24;
    const double start = simple.spline().DistanceAt(segment);
    const double length = simple.spline().SegmentLength(segment);
    Verdict verdict;
    const auto probe = [&](double distance) {
      Spend(3 + 3 * quantities_.size());
      const double u = simple.spline().UAt(distance);
      const double original_u = OriginalU(distance);
      for (const Quantity& quantity : quantities_) {
        const double error = std::abs(quantity.at(simple, u) - quantity.at(path_, original_u));
        verdict.error = std::max(verdict.error, error);
        if (error <= verdict.excess * quantity.allowed) continue;
        verdict.excess = error / quantity.allowed;
        verdict.share = (distance - start) / length;
      }
    };
    for (int k = 1; k < kEvenProbes; ++k) probe(start + length * k / kEvenProbes);
    const double end = start + length * (1 - 1e-9);
    for (auto at = std::ranges::upper_bound(probes_, start); at != probes_.end() && *at < end; ++at)
      probe(*at);
    return verdict;
  }

  // Returns whether it has added a joint.
  bool CutWhereOff(const Path<T>& simple) {
    const size_t before = joints_.size();
    error_ = 0;
    std::map<Neighbourhood, Verdict> verdicts;
    for (int i = 0; !quantities_.empty() && i < simple.spline().segment_count(); ++i) {
      const double length = simple.spline().SegmentLength(i);
      if (length == 0) continue;
      const Neighbourhood around = Around(i);
      const auto known = verdicts_.find(around);
      const Verdict verdict = known != verdicts_.end() ? known->second : Judge(simple, i);
      verdicts.emplace(around, verdict);
      if (verdict.excess <= kProbedShare) {
        error_ = std::max(error_, verdict.error);
      } else if (length > tolerance_ / 4 || !HoldsJump(simple.spline().DistanceAt(i), length)) {
        // A cut close to an end would gain little.
        AddJoint(simple.spline().DistanceAt(i) + length * std::clamp(verdict.share, 0.1, 0.9));
      }
    }
    verdicts_ = std::move(verdicts);
    return joints_.size() > before;
  }

  // Whether the original has a segment without length on this stretch of the result. No cut could
  // follow what changes along that.
  [[nodiscard]] bool HoldsJump(double start, double length) const {
    const Spline<T>& spline = path_.spline();
    const int first = std::max(0, static_cast<int>(OriginalU(start - length)) - 1);
    const auto last = static_cast<int>(OriginalU(start + 2 * length)) + 1;
    for (int i = first; i <= last && i < spline.segment_count(); ++i) {
      if (spline.SegmentLength(i) == 0) return true;
    }
    return false;
  }

  // A segment's values depend on its own points and on the next one on either side.
  using Neighbourhood = std::array<double, 4>;
  [[nodiscard]] Neighbourhood Around(size_t segment) const {
    const size_t last = cuts_.size() - 1;
    return {cuts_[segment > 0 ? segment - 1 : last - 1], cuts_[segment], cuts_[segment + 1],
            cuts_[segment + 1 < last ? segment + 2 : 1]};
  }

  void Finish(const Spline<T>& simple) {
    for (size_t& point : result_.pin_points) {
      const size_t joint = point / degree_;
      point = PointAt(static_cast<double>(joint));
    }
    result_.error = std::max(result_.error, error_);
    // Cutting changes the length by rounding alone.
    for (double& distance : result_.distances.after)
      distance =
          distance < fitted_.length() ? std::min(distance, simple.length()) : simple.length();
  }

  const Path<T>& path_;
  const PathDetails& details_;
  double tolerance_;
  const Spline<T>& fitted_;
  std::vector<T> fitted_points_;
  size_t degree_;
  SimplifiedPath<T>& result_;

  std::vector<Quantity> quantities_;
  std::vector<Steps> steps_;
  // Distances along the result, in order.
  std::vector<double> probes_;
  // By the fitted curve's `u`: where the result's segments are to end, and where they end now.
  std::set<double> joints_;
  std::vector<double> cuts_;
  std::map<Neighbourhood, Verdict> verdicts_;
  double error_ = 0;
};

}  // namespace

template <BuiltInPoint T>
bool CarryDetails(const Path<T>& path, const PathDetails& details, double tolerance,
                  const Spline<T>& fitted, const std::stop_token& stop, SimplifiedPath<T>& result) {
  return DetailCarrier<T>(path, details, tolerance, fitted, result).Carry(stop);
}

template bool CarryDetails(const Path<double>&, const PathDetails&, double, const Spline<double>&,
                           const std::stop_token&, SimplifiedPath<double>&);
template bool CarryDetails(const Path<Vec2>&, const PathDetails&, double, const Spline<Vec2>&,
                           const std::stop_token&, SimplifiedPath<Vec2>&);
template bool CarryDetails(const Path<Vec3>&, const PathDetails&, double, const Spline<Vec3>&,
                           const std::stop_token&, SimplifiedPath<Vec3>&);
template bool CarryDetails(const Path<Vec4>&, const PathDetails&, double, const Spline<Vec4>&,
                           const std::stop_token&, SimplifiedPath<Vec4>&);

}  // namespace curvecast::internal
