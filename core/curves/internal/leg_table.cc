#include "curvecast/core/curves/internal/leg_table.h"

#include <tuple>

#include "curvecast/core/curves/spline_spec.h"
#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

constexpr size_t kMostStretches = 100'000;
constexpr size_t kBucketsPerStretch = 64;

// The joint that `distance` misses only by the table's own error, if there is one. A leg that began
// just short of a corner would otherwise set off the wrong way.
double SnappedToJoint(const ArcTable& arc, double distance) {
  const int segment = arc.PlaceAtDistance(distance).segment;
  for (const double t : {0.0, 1.0}) {
    const double joint = arc.DistanceAt({segment, t});
    if (std::abs(joint - distance) <= 1e-9 * arc.length()) return joint;
  }
  return distance;
}

bool IsBefore(Place a, Place b) { return std::tie(a.segment, a.t) < std::tie(b.segment, b.t); }

}  // namespace

Result<LegTable> LegTable::Create(std::span<const Leg> legs, bool closed) {
  LegTable table;
  table.closed_ = closed;
  for (int i = 0; i < static_cast<int>(legs.size()) && !table.too_long_; ++i) {
    const Leg& leg = legs[i];
    const double lap = leg.route != nullptr ? leg.route->length() : leg.spline->length();
    table.leg_starts_.push_back(table.length_);
    const bool crosses_seam = leg.to > lap;
    if (crosses_seam && leg.reverse) table.AddWithinLap(leg, i, 0, std::min(leg.to - lap, lap));
    table.AddWithinLap(leg, i, leg.from, std::min(leg.to, lap));
    if (crosses_seam && !leg.reverse) table.AddWithinLap(leg, i, 0, std::min(leg.to - lap, lap));
  }
  if (table.too_long_ || !(table.length_ < 1e307)) {
    return InvalidArgument(
        "legs: with those of the routes that they name, must be at most {}, with at most {} "
        "segments and a finite length",
        kMostStretches, kMaxSplinePoints);
  }
  table.leg_starts_.push_back(table.length_);
  for (const Stretch& stretch : table.stretches_) {
    table.starts_.Add(stretch.start);
    table.slopes_.push_back({stretch.arc->view(), stretch.start,
                             stretch.reverse ? stretch.to : stretch.from,
                             stretch.reverse ? -1.0 : 1.0});
  }
  table.starts_.Add(table.length_);
  Stages all;
  table.starts_.MakeSparse();
  table.starts_.Finish(all, /*max_buckets_per_knot=*/kBucketsPerStretch);
  return table;
}

void LegTable::AddWithinLap(const Leg& leg, int index, double from, double to) {
  if (leg.route == nullptr) {
    return Add({.arc = leg.spline,
                .from = from,
                .to = to,
                .reverse = leg.reverse,
                .leg = index,
                .inner = -1});
  }
  const LegTable& route = *leg.route;
  const auto stretch_at = [&](double distance) {
    return distance < route.length_ ? route.StretchAt(distance) : route.stretches_.size() - 1;
  };
  const size_t first = stretch_at(from);
  const size_t last = stretch_at(to);
  for (size_t step = 0; first + step <= last && !too_long_; ++step) {
    const size_t inner = leg.reverse ? last - step : first + step;
    Stretch stretch = route.stretches_[inner];
    const double begin = stretch.DistanceOn(inner == first ? from : -HUGE_VAL);
    const double end = stretch.DistanceOn(inner == last && to < route.length_ ? to : HUGE_VAL);
    stretch.from = std::min(begin, end);
    stretch.to = std::max(begin, end);
    stretch.reverse = stretch.reverse != leg.reverse;
    stretch.leg = index;
    stretch.inner = static_cast<int>(inner);
    Add(stretch);
  }
}

void LegTable::Add(Stretch stretch) {
  Hold(4 * sizeof(Stretch));
  Spend(5);
  const ArcTable& arc = *stretch.arc;
  stretch.from = SnappedToJoint(arc, stretch.from);
  stretch.to = std::max(stretch.from, SnappedToJoint(arc, stretch.to));
  // One of no length would make a corner of its own. It stays only if there is nothing else.
  const bool is_empty = stretch.to - stretch.from <= 1e-12 * arc.length();
  if (is_empty && !stretches_.empty()) return;
  if (is_empty) stretch.to = stretch.from;
  if (length_ == 0) {
    stretches_.clear();
    segment_count_ = 0;
  }
  stretch.first = arc.PlaceAtDistance(stretch.from);
  stretch.last = std::max(stretch.first, arc.PlaceAtDistance(stretch.to), IsBefore);
  while (stretch.last.segment > stretch.first.segment &&
         (stretch.last.t == 0 || arc.SegmentLength(stretch.last.segment) == 0))
    stretch.last = {stretch.last.segment - 1, 1};
  stretch.start = length_;
  stretch.first_segment = segment_count_;
  stretches_.push_back(stretch);
  length_ += stretch.to - stretch.from;
  error_ += arc.error();
  segment_count_ += stretch.last.segment - stretch.first.segment + 1;
  too_long_ |=
      stretches_.size() > kMostStretches || static_cast<size_t>(segment_count_) > kMaxSplinePoints;
}

size_t LegTable::HeapBytes() const {
  return stretches_.capacity() *
             (sizeof(Stretch) + sizeof(Slope) + kBucketsPerStretch * sizeof(uint32_t)) +
         leg_starts_.capacity() * sizeof(double);
}

LegTable::Spot LegTable::SpotAtEdge(double distance) const {
  distance = Normalize(distance, length_, closed_);
  if (distance > 0 && distance < length_) {
    const size_t index = StretchAt(distance);
    return {index, stretches_[index].arc->PlaceAtDistance(stretches_[index].DistanceOn(distance))};
  }
  const size_t index = distance == 0 ? 0 : stretches_.size() - 1;
  const Stretch& stretch = stretches_[index];
  return {index, (distance == 0) != stretch.reverse ? stretch.first : stretch.last};
}

LegTable::Part LegTable::PartOf(const Stretch& stretch, size_t index, int segment) {
  const double low = segment == stretch.first.segment ? stretch.first.t : 0;
  const double high = segment == stretch.last.segment ? stretch.last.t : 1;
  return {index, segment, stretch.reverse ? high : low, stretch.reverse ? low : high};
}

LegTable::Part LegTable::PartOf(int segment) const {
  const Stretch& stretch =
      *(std::ranges::upper_bound(stretches_, segment, {}, &Stretch::first_segment) - 1);
  const int step = segment - stretch.first_segment;
  return PartOf(stretch, &stretch - stretches_.data(),
                stretch.reverse ? stretch.last.segment - step : stretch.first.segment + step);
}

Place LegTable::PlaceOf(Spot spot) const {
  const Stretch& stretch = stretches_[spot.stretch];
  const Place on = std::clamp(spot.place, stretch.first, stretch.last, IsBefore);
  const Part part = PartOf(stretch, spot.stretch, on.segment);
  const int segment =
      stretch.first_segment +
      (stretch.reverse ? stretch.last.segment - on.segment : on.segment - stretch.first.segment);
  const double span = part.to_t - part.from_t;
  const double t = span != 0 ? std::abs((on.t - part.from_t) / span) : 0;
  return t == 1 && segment + 1 < segment_count_ ? Place{segment + 1, 0} : Place{segment, t};
}

Place LegTable::PlaceAtU(double u) const {
  u = Normalize(u, segment_count_, closed_);
  const int segment = std::min(static_cast<int>(u), segment_count_ - 1);
  return {segment, u - segment};
}

LegTable::Spot LegTable::SpotOf(Place place) const {
  const Part part = PartOf(place.segment);
  const double t = place.t == 1 ? part.to_t : part.from_t + (part.to_t - part.from_t) * place.t;
  return {part.stretch, {part.segment, std::clamp(t, 0.0, 1.0)}};
}

double LegTable::DistanceAt(Place place) const {
  const Spot spot = SpotOf(place);
  const Stretch& stretch = stretches_[spot.stretch];
  const double length = stretch.to - stretch.from;
  if (place.t == 0 && place.segment == stretch.first_segment) return stretch.start;
  const int last_segment = stretch.first_segment + stretch.last.segment - stretch.first.segment;
  if (place.t == 1 && place.segment == last_segment) return stretch.start + length;
  const double on = stretch.arc->DistanceAt(spot.place);
  return stretch.start +
         std::clamp(stretch.reverse ? stretch.to - on : on - stretch.from, 0.0, length);
}

}  // namespace curvecast::internal
