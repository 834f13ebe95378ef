#include "curvecast/core/curves/internal/arc_table.h"
#include "curvecast/core/internal/meter.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace curvecast::internal {
namespace {

// Of the whole length. The promise is 1e-8.
constexpr double kTolerance = 3e-9;

// A curve can stop once for each degree but the first, and a stop takes some 40 pieces and 70
// spans. So the limits are met only by a type whose own arithmetic is coarser than the tolerance.
constexpr size_t kPiecesPerDegree = 64;
constexpr size_t kSpansPerDegree = 96;

constexpr size_t kBucketsPerSpan = 3;

// A quotient that overflows belongs to a stretch so short that its start can stand for all of it.
double QuotientOrZero(double dividend, double divisor) {
  const double quotient = dividend / divisor;
  return std::isfinite(quotient) ? quotient : 0;
}

}  // namespace

double Normalize(double value, double end, bool wraps) {
  if (value > 0 && value <= end) return value;
  if (!wraps) return value > end ? end : 0;
  if (!std::isfinite(value) || end == 0) return 0;
  const double rest = std::fmod(value, end);
  return rest < 0 ? rest + end : std::abs(rest);
}

void ArcTable::Begin(bool closed, size_t segment_count) {
  closed_ = closed;
  segments_.reserve(segment_count);
}

void ArcTable::AddSteadySegment(double length) {
  const FittedSpan whole[] = {{0, 1, 0, length, {0, 1}, 0}};
  Append(whole, length);
}

size_t ArcTable::AddSegment(SpeedSource& source, int degree) {
  const SpeedProfile profile(source, kPiecesPerDegree * degree);
  const double needed_error = kTolerance * std::max(least_length_, length_ + profile.length());
  length_error_ += profile.error();
  const auto fitted = FitInverse(profile, needed_error, kSpansPerDegree * degree);
  Append(fitted, profile.length());
  return fitted.size();
}

void ArcTable::Append(std::span<const FittedSpan> fitted, double length) {
  // Finish makes a second copy.
  Hold(2 * (sizeof(Segment) + fitted.size() * (sizeof(Span) + sizeof(int))));
  Spend(1 + 5 * fitted.size());
  const auto first_span = static_cast<uint32_t>(added_.size());
  for (const FittedSpan& span : fitted) {
    fit_error_ = std::max(fit_error_, span.error);
    const double start = length_ + span.distance0;
    const double width = (length_ + span.distance1) - start;
    if (!(width > 0)) continue;
    added_.Add({start, QuotientOrZero(1, width), span.t_of_share});
  }
  segments_.push_back({length_, length, first_span, static_cast<uint32_t>(added_.size())});
  length_ += length;
  length_error_ += length > 0 ? length_ * std::numeric_limits<double>::epsilon() / 2 : 0;
}

void ArcTable::Finish(Stages& stages) {
  if (stages.Once()) added_.Add({length_, 0, {}});
  added_.MoveTo(spans_, stages);
  if (stages.paused()) return;

  const size_t span_count = spans_.size() - 1;
  span_segments_.reserve(span_count);
  for (const size_t i : stages.Loop(segments_.size(), 50)) {
    span_segments_.resize(segments_[i].end_span, static_cast<int>(i));
  }

  buckets_per_distance_ =
      QuotientOrZero(static_cast<double>(span_count * kBucketsPerSpan), length_);
  const size_t bucket_count = BucketOf(length_) + 2;
  buckets_.reserve(bucket_count);
  uint32_t span = buckets_.empty() ? 0 : buckets_.back();
  for (const size_t bucket : stages.Loop(bucket_count, 10)) {
    while (span + 1 < span_count && BucketOf(spans_[span + 1].start) < bucket) ++span;
    buckets_.push_back(span);
  }
}

size_t ArcTable::HeapBytes() const {
  return segments_.capacity() * sizeof(Segment) + spans_.capacity() * sizeof(Span) +
         span_segments_.capacity() * sizeof(int) + buckets_.capacity() * sizeof(uint32_t);
}

void ArcTable::Prefetch(std::span<const double> distances) const {
  for (const double distance : distances) __builtin_prefetch(&buckets_[BucketOf(distance)]);
  for (const double distance : distances) {
    const uint32_t index = buckets_[BucketOf(distance)];
    __builtin_prefetch(&spans_[index]);
    __builtin_prefetch(&spans_[index + 1]);
    __builtin_prefetch(span_segments_.data() + index);
  }
}

uint32_t ArcTable::SearchSpans(const Span* spans, double distance, uint32_t first, uint32_t last) {
  const auto after = std::partition_point(spans + first + 1, spans + last + 1,
                                          [&](const Span& span) { return span.start <= distance; });
  return static_cast<uint32_t>(after - spans) - 1;
}

Place ArcTable::PlaceAtU(double u) const {
  u = Normalize(u, segment_count(), closed_);
  const int segment = std::min(static_cast<int>(u), segment_count() - 1);
  return {segment, u - segment};
}

Place ArcTable::PlaceAtDistance(double distance) const {
  if (!IsInside(distance)) {
    distance = Normalize(distance, length_, closed_);
    if (distance == 0) return {0, 0};
    if (distance == length_) return {segment_count() - 1, 1};
  }
  return view().PlaceInside(distance);
}

double ArcTable::DistanceAt(Place place) const {
  const Segment& segment = segments_[place.segment];
  if (place.t == 1) return segment.start + segment.length;
  const auto first = spans_.begin() + segment.first_span;
  const auto after =
      std::partition_point(first, spans_.begin() + segment.end_span,
                           [&](const Span& span) { return span.t_of_share[0] <= place.t; });
  if (after == first) return segment.start;
  // Solving the same polynomial makes this the inverse of PlaceAtDistance to the last few bits.
  const Span& span = *(after - 1);
  const double share = ShareAt(span.t_of_share, place.t);
  return std::min(span.start + share * (after->start - span.start), after->start);
}

}  // namespace curvecast::internal
