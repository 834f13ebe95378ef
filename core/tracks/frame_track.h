#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/math/box.h"
#include "curvecast/core/math/internal/bucket_index.h"
#include "curvecast/core/result.h"
#include "curvecast/core/tracks/wrap.h"

namespace curvecast {

// A cell of a sprite sheet, and how long it is shown.
struct Frame {
  int index;
  double duration_ms;
};

// Cells of a sprite sheet, shown one after another from time 0. Immutable: share it freely between
// threads. Sampling allocates nothing.
//
// A frame owns [start, end), so a boundary belongs to the later one. A double holds durations such
// as 0.1 and 1000 / 60 only roughly; in a track that has any, a time that misses a boundary by
// rounding alone (a part in 10^15) counts as on it, so that 0.3 starts the fourth frame of 0.1.
//
// kPingPong does not show the end frames twice: 4 5 6 7 6 5 4 5. A time that is NaN, or infinite
// and not clamped, reads as 0.
class FrameTrack {
 public:
  // Copies `frames`. Fails if there are none, if an index is negative, or unless every duration is
  // positive and their sum is finite.
  [[nodiscard]] static Result<FrameTrack> Create(std::span<const Frame> frames, Wrap wrap);

  // Cells `first` to `first + count - 1`, each shown for `frame_ms`. Uses no heap. Fails as Create
  // does, or if the last index does not fit an int.
  [[nodiscard]] static Result<FrameTrack> Strip(std::int64_t first, std::int64_t count,
                                                double frame_ms, Wrap wrap);

  // The cell showing at `time_ms`.
  [[nodiscard]] int At(double time_ms) const { return At(time_ms, wrap_); }
  [[nodiscard]] int At(double time_ms, Wrap wrap) const;

  // Only kClamp is ever done: from duration_ms() on, holding the last frame.
  [[nodiscard]] bool Done(double time_ms) const { return Done(time_ms, wrap_); }
  [[nodiscard]] bool Done(double time_ms, Wrap wrap) const;

  // The least and the greatest cell.
  [[nodiscard]] Box<int> Bounds() const;

  // When, in the first round trip of a ping-pong, the frame showing at `time_ms` is as far along on
  // the way back. Nothing for the first and the last frame, which show once.
  [[nodiscard]] std::optional<double> OnTheWayBack(double time_ms) const;

  // There and back, as kPingPong plays it.
  [[nodiscard]] double round_trip_ms() const { return round_trip_ms_; }
  // One play forward.
  [[nodiscard]] double duration_ms() const { return duration_ms_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Wrap wrap() const { return wrap_; }

 private:
  // A step is a place in the ping-pong cycle: every frame in order, then the inner ones in reverse.
  // The other wraps use only the steps that go forward.
  struct List {
    std::vector<int> cells;
    internal::BucketIndex step_starts_ms;
  };

  FrameTrack() = default;

  [[nodiscard]] double Nudged(double time_ms, double period_ms) const;
  [[nodiscard]] std::size_t StepAt(double folded_ms) const;

  std::optional<List> list_;  // Absent for a strip, which has the next two in its place.
  int first_ = 0;
  double frame_ms_ = 0;

  std::size_t size_ = 0;
  double duration_ms_ = 0;
  double round_trip_ms_ = 0;
  bool exact_ = true;  // Whether boundaries are free of rounding.
  Wrap wrap_ = Wrap::kClamp;
};

}  // namespace curvecast
