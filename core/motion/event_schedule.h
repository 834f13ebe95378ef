#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/tracks/frame_track.h"
#include "curvecast/core/tracks/wrap.h"

namespace curvecast {

// A marker being passed.
struct Firing {
  double time_ms = 0;
  // The index of the marker, in the order in which they were given.
  int marker = 0;

  friend bool operator==(const Firing&, const Firing&) = default;
};

// The stretch (from_ms, to_ms], or [from_ms, to_ms] with `include_from`.
struct TimeWindow {
  double from_ms = 0;
  double to_ms = 0;
  bool include_from = false;

  [[nodiscard]] bool Holds(double time_ms) const {
    return time_ms <= to_ms && (time_ms > from_ms || (include_from && time_ms == from_ms));
  }
};

// When the markers of an animation fire. A firing's time is worked out from its marker and its lap
// alone, and only then compared with a window, so each fires exactly once however time is cut up.
// Immutable: share it freely between threads.
class EventSchedule {
 public:
  // Firings that come again every period: at `time_ms + n * period_ms`, for n from `first` to
  // `last`.
  struct Series {
    Firing firing;
    double first = -HUGE_VAL;
    double last = HUGE_VAL;
    // How long the animation then stays on the marker. Played backwards, it arrives that much
    // later.
    double stay_ms = 0;
    // Whether its firing in lap -1 would be the one at the very start, which has its own series.
    bool leads_to_start = false;
  };

  // How gameplay may play an animation.
  struct Steered {
    // From the window's `to_ms`, which is left out unless it has `include_from`, to its `from_ms`.
    bool backwards;
    // Series that have no last lap have no first either.
    bool before_start;
  };

  // No markers.
  EventSchedule() = default;

  // `period_ms` must be positive. Series that fire at one instant do so in the order given here.
  EventSchedule(std::vector<Series> series, double period_ms);

  // For markers at `times_ms` on a track that runs from `start_ms` to `end_ms`. At the turn of a
  // ping-pong, a marker fires once. Fails, naming the field, for a time outside the track.
  [[nodiscard]] static Result<EventSchedule> ForTrack(std::span<const double> times_ms,
                                                      double start_ms, double end_ms, Wrap wrap);

  // The same for a frame track, where a marker fires each time that its frame is shown.
  [[nodiscard]] static Result<EventSchedule> ForFrames(std::span<const double> times_ms,
                                                       const FrameTrack& track);

  [[nodiscard]] bool empty() const { return series_.empty(); }

  // Adds the firings in `window` to `out`, in order of time. Fails with kResourceExhausted, before
  // doing the work, if `out` would have more than `most`, and with kInvalidArgument if the window
  // is so far out that a double can no longer tell one lap from the next.
  [[nodiscard]] Result<> Collect(const TimeWindow& window, size_t most,
                                 std::vector<Firing>& out) const;

  // The same, handing them to `visit`, where `so_far` stands for the size of `out`. It allocates
  // nothing for up to 64.
  [[nodiscard]] Result<> ForEach(const TimeWindow& window, size_t most, size_t so_far,
                                 const std::function<void(const Firing&)>& visit,
                                 Steered steered = {false, false}) const;

 private:
  std::vector<Series> series_;
  double period_ms_ = 1;
};

}  // namespace curvecast
