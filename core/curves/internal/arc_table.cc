#include "curvecast/core/curves/internal/arc_table.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/prefetch.h"

namespace curvecast::internal {
namespace {

constexpr size_t kBucketsPerSpan = 3;
constexpr uint32_t kBucketsAtOnce = 8;

// Gives `span` to the buckets from `from` up to `to`, and to at most kBucketsAtOnce after them.
// Most spans then take one turn, with no branch to mispredict.
void FillBuckets(uint32_t* buckets, uint32_t from, uint32_t to, uint32_t span) {
  using Four [[gnu::vector_size(16)]] = uint32_t;
  const Four four = {span, span, span, span};
  do {
    std::memcpy(buckets + from, &four, sizeof(four));
    std::memcpy(buckets + from + 4, &four, sizeof(four));
    from += kBucketsAtOnce;
  } while (from < to);
}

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
  segments_.push_back({length_, fit, static_cast<uint32_t>(first_span),
                       static_cast<uint32_t>(end_span), is_kept, true});
  most_spans_ += end_span - first_span;
  length_ += fit.length;
  length_error_ += fit.length_error;
  length_error_ += fit.length > 0 ? length_ * std::numeric_limits<double>::epsilon() / 2 : 0;
  fit_error_ = std::max(fit_error_, fit.error);
}

void ArcTable::LayOut(int index, const ArcTable* before) {
  Spend(1);
  Segment& segment = segments_[index];
  // Copies, which the stores below cannot be taken to change.
  const Segment was = segment;
  const View table = view();
  Span* const spans = spans_.data();
  uint32_t* const buckets = buckets_.data();
  const Span* const kept_spans = was.is_kept ? before->spans_.data() : nullptr;
  const double* const kept_distances = was.is_kept ? before->span_distances_.data() : nullptr;
  uint32_t laid = spans_laid_;
  uint32_t filled = buckets_filled_;

  double distance = 0;
  for (size_t i = was.first_span; i < was.end_span; ++i) {
    const double end = i + 1 == was.end_span ? was.fit.length
                       : was.is_kept         ? kept_distances[i + 1]
                                             : added_[i + 1].distance;
    const double start = was.start + distance;
    const double width = (was.start + end) - start;
    if (width > 0) {
      spans[laid].start = start;
      spans[laid].share_per_distance = QuotientOrZero(1, width);
      spans[laid].t_of_share = was.is_kept ? kept_spans[i].t_of_share : added_[i].t_of_share;
      span_segments_[laid] = index;
      span_distances_[laid] = distance;
      const uint32_t after = table.BucketOf(start) + 1;
      FillBuckets(buckets, std::exchange(filled, after), after, std::max(laid, 1U) - 1);
      ++laid;
    } else {
      segment.is_whole = false;
    }
    distance = end;
  }
  segment.first_span = std::exchange(spans_laid_, laid);
  segment.end_span = laid;
  buckets_filled_ = filled;
}

void ArcTable::Finish(const ArcTable* before, Stages& stages) {
  if (stages.Once()) {
    spans_.resize(most_spans_ + 1);
    span_segments_.resize(most_spans_);
    span_distances_.resize(most_spans_);
    buckets_per_distance_ =
        QuotientOrZero(static_cast<double>(most_spans_ * kBucketsPerSpan), length_);
    buckets_.resize(BucketOf(length_) + 2 + kBucketsAtOnce);
  }
  const auto cost = static_cast<int64_t>(60 * (1 + most_spans_ / (1 + segments_.size())));
  for (const size_t i : stages.Loop(segments_.size(), cost)) LayOut(static_cast<int>(i), before);
  if (stages.Once()) {
    // Spans that were left out have left room, which a copy of this table must not read.
    spans_.resize(spans_laid_ + 1);
    spans_.back() = {length_, 0, {}};
    span_segments_.resize(spans_laid_);
    span_distances_.resize(spans_laid_);
    buckets_.resize(BucketOf(length_) + 2);
    std::fill(buckets_.begin() + buckets_filled_, buckets_.end(), std::max(spans_laid_, 1U) - 1);
  }
  added_.Free(stages);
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
