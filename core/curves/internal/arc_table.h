#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "curvecast/core/curves/internal/inverse_fit.h"
#include "curvecast/core/internal/pile.h"
#include "curvecast/core/internal/unset_vector.h"

namespace curvecast::internal {

// A place on a spline. It is finer than `u`, which spends some of its bits on the segment.
struct Place {
  int segment;
  // From 0 to 1.
  double t;

  [[nodiscard]] double u() const { return segment + t; }
};

// `value` within 0 to `end`: clamped, or wrapped if `wraps`. The end itself stays the end. What has
// no place in the range (not a number, or an infinity that should wrap) becomes 0.
[[nodiscard]] double Normalize(double value, double end, bool wraps);

// Converts between distances and places on a spline, whatever the type of its points. Built by
// adding every chord, then each segment in order, and then calling Finish; immutable from there on.
// A segment's fit follows from its velocity and scale() alone, so an edit can keep most fits.
class ArcTable {
 public:
  // The vector code reads these as five pairs of numbers.
  struct alignas(16) Span {
    // The distance at which the span begins. It ends where the next one begins.
    double start;
    double share_per_distance;
    InversePolynomial t_of_share;
  };

  void Begin(bool closed, size_t segment_count);
  // The chords add up to a lower bound on the whole length, to which the tolerance is relative.
  void AddChord(double length) { least_length_ += length; }
  // That bound, rounded to a power of two, so that few edits change it.
  [[nodiscard]] double scale() const;
  // Adds a segment that moves at one speed, which may be zero.
  void AddSteadySegment(double length);
  void AddSegment(const SegmentFit& fit, std::span<const FittedSpan> spans);
  // Adds a segment with the fit that `segment` has in `before`, unless that is not all there.
  [[nodiscard]] bool KeepSegment(const ArcTable& before, int segment);
  // `before` is the table that segments were kept from, if any were.
  void Finish(const ArcTable* before, Stages& stages);

  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] int segment_count() const { return static_cast<int>(segments_.size()); }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double error() const { return length_error_ + fit_error_; }
  [[nodiscard]] double SegmentLength(int segment) const { return segments_[segment].fit.length; }
  [[nodiscard]] size_t HeapBytes() const;

  // These take any number at all.
  [[nodiscard]] Place PlaceAtU(double u) const;
  [[nodiscard]] Place PlaceAtDistance(double distance) const {
    if (IsInside(distance)) [[likely]]
      return view().PlaceInside(distance);
    return PlaceOutside(distance);
  }

  [[nodiscard]] double DistanceAt(Place place) const;

  // What a look-up by distance reads, as plain pointers.
  struct View {
    const Span* spans;
    const int* span_segments;
    const uint32_t* buckets;
    double buckets_per_distance;
    double length;

    [[nodiscard]] bool IsInside(double distance) const { return distance > 0 && distance < length; }
    [[nodiscard]] uint32_t BucketOf(double distance) const {
      return static_cast<uint32_t>(distance * buckets_per_distance);
    }
    // The index of the span that holds `distance`, which must be inside.
    [[nodiscard, gnu::always_inline]] size_t FindSpan(double distance) const {
      // Most buckets hold the start of at most one span, and that step needs no branch.
      const uint32_t bucket = BucketOf(distance);
      size_t index = buckets[bucket];
      index += distance >= spans[index + 1].start ? 1 : 0;
      if (distance < spans[index + 1].start) [[likely]]
        return index;
      return SearchSpans(spans, distance, index + 1, buckets[bucket + 1]);
    }
    // PlaceInside, except that `t` may stray a little outside 0 to 1.
    [[nodiscard, gnu::always_inline]] Place RoughPlaceInside(double distance) const {
      const size_t index = FindSpan(distance);
      const Span& span = spans[index];
      return {span_segments[index],
              Evaluate(span.t_of_share, (distance - span.start) * span.share_per_distance)};
    }
    // PlaceAtDistance, for a distance that is inside.
    [[nodiscard, gnu::always_inline]] Place PlaceInside(double distance) const {
      const Place place = RoughPlaceInside(distance);
      return {place.segment, std::clamp(place.t, 0.0, 1.0)};
    }
  };

  // Valid while this table lives.
  [[nodiscard, gnu::always_inline]] View view() const {
    return {spans_.data(), span_segments_.data(), buckets_.data(), buckets_per_distance_, length_};
  }
  [[nodiscard, gnu::always_inline]] bool IsInside(double distance) const {
    return view().IsInside(distance);
  }
  [[nodiscard, gnu::always_inline]] uint32_t FindSpan(double distance) const {
    return view().FindSpan(distance);
  }
  // Starts loading what FindSpan will read, for a table that is not in the cache. Each of
  // `distances` must be 0 or inside.
  void Prefetch(std::span<const double> distances) const;
  // The same for DistanceAt on a segment, in two steps: the second reads what the first loads.
  void PrefetchSegment(int segment) const { __builtin_prefetch(&segments_[segment].first_span); }
  void PrefetchSpansOf(int segment) const;
  // After the last span comes one that only marks its end.
  [[nodiscard]] const Span* spans() const { return spans_.data(); }
  [[nodiscard]] int SegmentOfSpan(uint32_t index) const { return span_segments_[index]; }

 private:
  struct Segment {
    double start;
    SegmentFit fit;
    // Until Finish has laid the segment out, these count in `added_` or in the table before.
    uint32_t first_span;
    uint32_t end_span;
    bool is_kept;
    // False if a span is left out, since it has no width so far along the spline.
    bool is_whole;
  };

  [[nodiscard]] uint32_t BucketOf(double distance) const { return view().BucketOf(distance); }
  [[nodiscard]] Place PlaceOutside(double distance) const;
  [[nodiscard]] static uint32_t SearchSpans(const Span* spans, double distance, uint32_t first,
                                            uint32_t last);
  void Append(const SegmentFit& fit, size_t first_span, size_t end_span, bool is_kept);
  void LayOut(int index, const ArcTable* before);

  bool closed_ = false;
  double least_length_ = 0;
  double length_ = 0;
  double length_error_ = 0;
  double fit_error_ = 0;
  std::vector<Segment> segments_;
  UnsetVector<Span> spans_;
  UnsetVector<int> span_segments_;
  // FittedSpan::distance, which `start` has rounded.
  UnsetVector<double> span_distances_;
  // The length is cut into equal buckets. Each has the last span that starts before it.
  UnsetVector<uint32_t> buckets_;
  double buckets_per_distance_ = 0;
  // Empty once finished.
  Pile<FittedSpan> added_;
  size_t most_spans_ = 0;
  // How far Finish has got.
  uint32_t spans_laid_ = 0;
  uint32_t buckets_filled_ = 0;
};

}  // namespace curvecast::internal
