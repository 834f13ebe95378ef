#include "curvecast/core/motion/internal/inversions.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/internal/prefetch.h"
#include "curvecast/core/math/internal/quick_search.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/motion/internal/framing.h"

namespace curvecast::internal {
namespace {

// Smoothstep, from 0 at the start of `length` to 1 at its end.
double EasedShareOf(double travelled, double length) {
  if (travelled <= 0) return 0;
  if (travelled >= length) return 1;
  const double t = travelled / length;
  return t * t * (3 - 2 * t);
}

// +Y x `heading`, or its opposite.
Vec3 LeftOfHeading(const Vec3& heading, bool inverted) {
  return Vec3{heading[2], 0, -heading[0]} * (inverted ? -1.0 : 1.0);
}

}  // namespace

struct Inversions::Part {
  // It starts in the middle of a passage, and may run on past the seam.
  double distance;
  double length;
  // As the passages have it, up to the seam.
  bool inverted;
  bool follows_climb;
};

struct Inversions::Search {
  std::shared_ptr<VerticalPassageFinder> finder;
  std::vector<VerticalPassage> found;
  // In order.
  std::vector<Part> parts;
  // For the upright parts and the inverted ones: their share of the length, and that times their
  // mean height.
  std::array<double, 2> shares{};
  std::array<double, 2> heights{};
};

void Inversions::Build(const Spline<Vec3>& spline, SurveyedSpline before, Stages& stages) {
  if (!search_) search_ = std::make_shared<Search>();
  Search& search = *search_;
  FindVerticalPassages(spline, before, search.finder, survey_, search.found, stages);
  if (stages.paused()) return;
  AddPassages(spline, search, stages);

  const double length = spline.length();
  std::vector<Part>& parts = search.parts;
  if (stages.Once() && spline.closed()) {
    for (size_t i = 0; i < parts.size(); ++i) {
      const double end = i + 1 < parts.size() ? parts[i + 1].distance : parts[0].distance + length;
      parts[i].length = end - parts[i].distance;
    }
    if (parts.size() % 2 == 1) PlaceHalfRoll(length, parts);
  }
  ChooseUprightParts(spline, search, stages);
  if (!stages.paused()) search_.reset();
}

size_t Inversions::HeapBytes() const {
  return passages_.capacity() * sizeof(Passage) +
         survey_.passages.capacity() * sizeof(VerticalPassage) +
         survey_.checkpoints.capacity() * sizeof(VerticalSurvey::Checkpoint);
}

void Inversions::AddPassages(const Spline<Vec3>& spline, Search& search, Stages& stages) {
  const double count = spline.segment_count();
  const double length = spline.length();
  const std::vector<VerticalPassage>& found = search.found;
  const auto distance_at = [&](double u) {
    return u > count ? length + spline.DistanceAt(u - count) : spline.DistanceAt(u);
  };
  bool inverted = !passages_.empty() && passages_.back().inverted_after;
  const auto add = [&](const VerticalPassage& passage, double lap) {
    const Vec3 from_left = LeftOfHeading(passage.heading_in, inverted);
    inverted = inverted != passage.inverts;
    passages_.push_back({passage.from_u + lap * count, passage.to_u + lap * count,
                         distance_at(passage.from_u) + lap * length,
                         distance_at(passage.to_u) + lap * length, from_left,
                         LeftOfHeading(passage.heading_out, inverted), inverted});
  };
  if (stages.Once() && !found.empty()) {
    const bool crosses_seam = found.back().to_u > count;
    passages_.reserve(found.size() + (crosses_seam ? 1 : 0));
    if (crosses_seam) add(found.back(), -1);
  }
  for (const size_t i : stages.Loop(found.size(), 1'000)) {
    if (constexpr size_t kAhead = 4; kPrefetches && i + 2 * kAhead < found.size()) {
      const ArcTable& arc = Parts::Arc(spline);
      arc.PrefetchSegment(arc.PlaceAtU(found[i + 2 * kAhead].from_u).segment);
      arc.PrefetchSpansOf(arc.PlaceAtU(found[i + kAhead].from_u).segment);
    }
    add(found[i], 0);
    const double middle = (passages_.back().from_distance + passages_.back().to_distance) / 2;
    if (found[i].inverts) search.parts.push_back({middle, 0, inverted, found[i].climbs});
  }
}

void Inversions::ChooseUprightParts(const Spline<Vec3>& spline, Search& search, Stages& stages) {
  constexpr int kProbes = 8;
  const size_t count = spline.closed() && search.parts.size() % 2 == 0 ? search.parts.size() : 0;
  std::array<double, 2>& shares = search.shares;
  std::array<double, 2>& heights = search.heights;
  for (const size_t i : stages.Loop(count, 300 * kProbes)) {
    const Part& part = search.parts[i];
    const int side = part.inverted ? 1 : 0;
    const double share = part.length / spline.length();
    shares[side] += share;
    for (int probe = 0; probe < kProbes; ++probe) {
      const double distance = part.distance + part.length * ((probe + 0.5) / kProbes);
      heights[side] += spline.AtDistance(distance)[1] * (share / kProbes);
    }
  }
  if (stages.paused() || count == 0) return;
  const bool lopsided = std::max(shares[0], shares[1]) > 2 * std::min(shares[0], shares[1]);
  swapped_ = lopsided ? shares[1] > shares[0] : heights[1] / shares[1] < heights[0] / shares[0];
}

void Inversions::PlaceHalfRoll(double length, const std::vector<Part>& parts) {
  const auto longest = std::max_element(
      parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.length < b.length; });
  // A roll early in that part leaves the second, the fourth and so on after it upright, and a late
  // one leaves the others. If that is all one, it rolls on the high side of the passage.
  double gain_if_early = 0;
  for (size_t step = 1; step < parts.size(); ++step) {
    const double other = parts[(longest - parts.begin() + step) % parts.size()].length;
    gain_if_early += step % 2 == 0 ? other : -other;
  }
  const bool early = gain_if_early == 0 ? longest->follows_climb : gain_if_early > 0;
  // It keeps clear of the passage, so that the way over the top is as in any loop.
  roll_length_ = longest->length / 4;
  roll_distance_ = longest->distance + longest->length * (early ? 0.125 : 0.625);
  const bool in_next_lap = roll_distance_ >= length;
  if (in_next_lap) roll_distance_ -= length;
  // The part is to be inverted before an early roll, and upright before a late one.
  swapped_ = (longest->inverted != in_next_lap) != early;
}

double Inversions::HalfRollsAt(double distance, double length) const {
  const double travelled = distance - roll_distance_;
  return EasedShareOf(travelled, roll_length_) +
         (EasedShareOf(travelled + length, roll_length_) - 1);
}

const Inversions::Passage* Inversions::LastPassageBy(double u) const {
  if (passages_.empty() || u < passages_[0].from_u) return nullptr;
  return LastAtOrBefore(std::span(passages_), &Passage::from_u, u);
}

Vec3 Inversions::CarriedUp(const Spline<Vec3>& spline, double u, const Vec3& direction,
                           const Vec3& level_up) const {
  // The very end belongs to the incoming side.
  const double end = spline.segment_count();
  if (!(u > 0 && u < end)) u = std::min(spline.NormalizeU(u), std::nextafter(end, 0.0));
  Vec3 up = level_up;
  bool negated = swapped_;
  if (const Passage* const last = LastPassageBy(u)) {
    const Passage& passage = *last;
    if (u < passage.to_u) {
      const double share = EasedShareOf(spline.DistanceAt(u) - passage.from_distance,
                                        passage.to_distance - passage.from_distance);
      const Vec3 square = Cross(direction, Blend(passage.from_left, passage.to_left, share));
      // Only the rounding at a cusp can give a direction that is not steep. Adding zero turns -0
      // into 0.
      if (Length(square) > 0.1) up = square / Length(square) + Vec3{};
    } else {
      negated = negated != passage.inverted_after;
    }
  }
  if (roll_length_ > 0) {
    const double half_rolls = HalfRollsAt(spline.DistanceAt(u), spline.length());
    if (std::abs(half_rolls) == 1) {
      negated = !negated;
    } else {
      up = Rolled(up, direction, kPi * half_rolls);
    }
  }
  // No branch here either.
  return up * (1 - 2 * static_cast<int>(negated)) + Vec3{};
}

}  // namespace curvecast::internal
