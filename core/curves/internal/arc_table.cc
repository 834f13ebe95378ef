#include "curvecast/core/curves/internal/arc_table.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/prefetch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace curvecast::internal {
namespace {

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

double ArcTable::scale() const {
  constexpr uint64_t kExponentBits = uint64_t{0x7ff} << 52;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(least_length_ * std::numbers::sqrt2) &
                               kExponentBits);
}

void ArcTable::AddSteadySegment(double length) {
  const FittedSpan whole[] = {{0, {0, 1}}};
  AddSegment({length}, whole);
}

void ArcTable::AddSegment(const SegmentFit& fit, std::span<const FittedSpan> spans) {
  Hold(spans.size() * sizeof(FittedSpan));
  Spend(2 * spans.size());
  for (const FittedSpan& span : spans) added_.Add(span);
  Append(fit, added_.size() - spans.size(), added_.size(), /*is_kept=*/false);
}

bool ArcTable::KeepSegment(const ArcTable& before, int segment) {
  const Segment& kept = before.segments_[segment];
  if (kept.is_whole) Append(kept.fit, kept.first_span, kept.end_span, /*is_kept=*/true);
  return kept.is_whole;
}

void ArcTable::Append(const SegmentFit& fit, size_t first_span, size_t end_span, bool is_kept) {
  constexpr size_t kBytesPerSpan =
      sizeof(Span) + sizeof(int) + sizeof(double) + kBucketsPerSpan * sizeof(uint32_t);
  Hold(sizeof(Segment) + (end_span - first_span) * kBytesPerSpan);
  Spend(1);
  segments_.push_back({length_, fit, static_cast<uint32_t>(first_span),
                       static_cast<uint32_t>(end_span), is_kept, true});
  most_spans_ += end_span - first_span;
  length_ += fit.length;
  length_error_ += fit.length_error;
  length_error_ += fit.length > 0 ? length_ * std::numeric_limits<double>::epsilon() / 2 : 0;
  fit_error_ = std::max(fit_error_, fit.error);
}

void ArcTable::LayOut(int index, const ArcTable* before) {
  Segment& segment = segments_[index];
  const ArcTable* const kept_from = segment.is_kept ? before : nullptr;
  const auto distance_of = [&](size_t i) {
    if (i == segment.end_span) return segment.fit.length;
    return kept_from != nullptr ? kept_from->span_distances_[i] : added_[i].distance;
  };
  const auto first_span = static_cast<uint32_t>(spans_.size());
  double distance = 0;
  for (size_t i = segment.first_span; i < segment.end_span; ++i) {
    const double end = distance_of(i + 1);
    const double start = segment.start + distance;
    const double width = (segment.start + end) - start;
    if (width > 0) {
      spans_.push_back(
          {start, QuotientOrZero(1, width),
           kept_from != nullptr ? kept_from->spans_[i].t_of_share : added_[i].t_of_share});
      span_segments_.push_back(index);
      span_distances_.push_back(distance);
    } else {
      segment.is_whole = false;
    }
    distance = end;
  }
  segment.first_span = first_span;
  segment.end_span = static_cast<uint32_t>(spans_.size());
}

void ArcTable::Finish(const ArcTable* before, Stages& stages) {
  if (stages.Once()) {
    spans_.reserve(most_spans_ + 1);
    span_segments_.reserve(most_spans_);
    span_distances_.reserve(most_spans_);
  }
  const auto cost = static_cast<int64_t>(50 * (1 + most_spans_ / (1 + segments_.size())));
  for (const size_t i : stages.Loop(segments_.size(), cost)) LayOut(static_cast<int>(i), before);
  if (stages.Once()) spans_.push_back({length_, 0, {}});
  added_.Free(stages);
  if (stages.paused()) return;

  const size_t span_count = spans_.size() - 1;
  buckets_per_distance_ =
      QuotientOrZero(static_cast<double>(span_count * kBucketsPerSpan), length_);
  const size_t bucket_count = BucketOf(length_) + 2;
  buckets_.reserve(bucket_count);
  // Each span notes itself in the bucket after its own, and then each bucket takes the last so far.
  // Neither step has a branch to mispredict.
  const IndexRange added = stages.Loop(bucket_count, 3);
  buckets_.resize(buckets_.size() + (added.to - added.from));
  for (const size_t i : stages.Loop(span_count, 5)) {
    buckets_[BucketOf(spans_[i].start) + 1] = static_cast<uint32_t>(i);
  }
  const IndexRange filled = stages.Loop(bucket_count, 1);
  uint32_t span = filled.from > 0 ? buckets_[filled.from - 1] : 0;
  for (const size_t i : filled) buckets_[i] = span = std::max(span, buckets_[i]);
}

size_t ArcTable::HeapBytes() const {
  return segments_.capacity() * sizeof(Segment) + spans_.capacity() * sizeof(Span) +
         span_segments_.capacity() * sizeof(int) + span_distances_.capacity() * sizeof(double) +
         buckets_.capacity() * sizeof(uint32_t);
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

void ArcTable::PrefetchSpansOf(int segment) const {
  constexpr size_t kUsualSpans = 13;
  const size_t first = segments_[segment].first_span;
  PrefetchAll(&spans_[first], std::min(kUsualSpans, spans_.size() - first));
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

Place ArcTable::PlaceOutside(double distance) const {
  distance = Normalize(distance, length_, closed_);
  if (distance == 0) return {0, 0};
  if (distance == length_) return {segment_count() - 1, 1};
  return view().PlaceInside(distance);
}

double ArcTable::DistanceAt(Place place) const {
  const Segment& segment = segments_[place.segment];
  if (place.t == 1) return segment.start + segment.fit.length;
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
