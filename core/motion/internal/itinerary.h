#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/motion/event_schedule.h"
#include "curvecast/core/motion/internal/drive_table.h"
#include "curvecast/core/motion/internal/pacing.h"
#include "curvecast/core/tracks/ease.h"
#include "curvecast/core/tracks/track.h"

namespace curvecast::internal {

// A mover's timing, over a coordinate that is either a distance or a `u`. Mover checks it.
struct ItinerarySpec {
  struct Halt {
    double coordinate;
    double wait_ms;
  };

  double start_ms = 0;
  // The first pass runs from one to the other. Either may be the smaller.
  double from = 0;
  double to = 0;
  double travel_ms = 0;
  std::optional<Ease> ease;
  // Between `from` and `to`, in any order.
  std::vector<Halt> halts;
  // If set, it takes the place of the three above.
  std::shared_ptr<const Track<double>> progress;
  // If set, it takes the place of `travel_ms` and `ease`. It is at rest at every halt.
  std::shared_ptr<const DriveTable> drive;
  // A ping-pong's way back, unless that is the way out played backwards.
  std::shared_ptr<const DriveTable> drive_back;
  Wrap wrap = Wrap::kClamp;
  // The number of passes, or 0 for no end. kClamp always makes one.
  uint32_t repeat = 0;
  // An overshoot is held within these.
  double least = -HUGE_VAL;
  double greatest = HUGE_VAL;
};

// Where an itinerary is at some time.
struct Progress {
  double coordinate = 0;
  // Its change per millisecond.
  double rate = 0;
  double lap = 0;
  // Whether it heads for smaller coordinates.
  bool descending = false;
  bool done = false;
};

// A coordinate over time. Immutable: share it freely between threads.
class Itinerary {
 public:
  // A marker's coordinate. On a closed path, one marker has a Sight for each lap within reach.
  struct Sight {
    int marker;
    double coordinate;
  };
  // A time in a forward pass, and the coordinate then.
  struct Knot {
    double time_ms;
    double coordinate;
  };
  // A time that a forward pass spends at one coordinate.
  struct Visit {
    double enter_ms;
    double leave_ms;
  };

  explicit Itinerary(ItinerarySpec spec);

  [[nodiscard]] Progress At(double time_ms) const {
    return back_ ? AtWithOwnWayBack(time_ms) : AtMirrored(time_ms);
  }

  // pacing() takes every way back to be the way out played backwards, though a drive has its own.
  // These go between real time and that mirrored time, and sample in the latter.
  [[nodiscard]] double MirroredMs(double time_ms) const;
  [[nodiscard]] double RealMs(double mirrored_ms) const;
  [[nodiscard]] Progress AtMirrored(double mirrored_ms) const;

  // In real time: how long it takes to repeat itself, and when it is done, which may be never.
  [[nodiscard]] double period_ms() const;
  [[nodiscard]] double EndMs() const;

  // Where a forward pass is, so long after its start. Only `coordinate` and `rate` are set.
  [[nodiscard]] Progress HeldInPass(double time_ms) const {
    const Progress free = InPass(time_ms);
    return Held(free.coordinate) == free.coordinate ? free : Progress{Held(free.coordinate)};
  }

  // Knots between which the coordinate only rises, only falls, or stands still.
  [[nodiscard]] std::vector<Knot> MonotonicPieces() const;
  // Adds the visits to `coordinate`, in order. `knots` are the MonotonicPieces.
  void AddVisits(std::span<const Knot> knots, double coordinate, std::vector<Visit>& visits) const;

  // When it arrives at each sight. Those of one marker must come in a row.
  // Fails if that would be too much work or too many arrivals.
  [[nodiscard]] Result<EventSchedule> Schedule(std::span<const Sight> sights) const;

  [[nodiscard]] const Pacing& pacing() const { return pacing_; }
  [[nodiscard]] double start_ms() const { return spec_.start_ms; }
  [[nodiscard]] double from() const { return spec_.from; }
  [[nodiscard]] double to() const { return spec_.to; }
  // Whether a pass goes from the one to the other at one rate.
  [[nodiscard]] bool IsSteady() const { return !IsUneven() && spec_.halts.empty(); }
  // Whether At follows from the lap and HeldInPass alone.
  [[nodiscard]] bool RepeatsOnePass() const { return !spec_.progress && !back_; }
  [[nodiscard]] const DriveTable* drive() const { return spec_.drive.get(); }
  // Starts loading what HeldInPass reads, but for a drive's phases.
  void Prefetch() const {
    __builtin_prefetch(legs_.data());
    __builtin_prefetch(&legs_.back().to);
    __builtin_prefetch(drive());
  }
  // Whether its rate changes between one break and the next.
  [[nodiscard]] bool IsUneven() const { return spec_.ease || spec_.progress || spec_.drive; }

  // The least and the greatest coordinate, with any overshoot.
  [[nodiscard]] std::pair<double, double> Reach() const;
  // The times in a forward pass at which a leg or a key of `progress` begins, and then its end.
  [[nodiscard]] std::vector<double> BreaksMs() const;
  // Null unless a drive has its own way back. Its forward pass is that way back.
  [[nodiscard]] const Itinerary* back() const { return back_.get(); }

 private:
  // A move, or a wait if its ends are equal. Times count from the start of a forward pass.
  struct Leg {
    double start_ms;
    double duration_ms;
    double from;
    double to;
    // How much of the time before it was spent moving.
    double travelled_ms = 0;
  };

  void LayOutLegs();
  [[nodiscard]] const Leg& LegAt(double time_ms) const;
  [[nodiscard]] Progress AtWithOwnWayBack(double time_ms) const;
  // The time in a pass of `other`, which runs the other way, at this one's place at `time_ms`.
  [[nodiscard]] double SamePlaceIn(const Itinerary& other, double time_ms) const;
  // When a leg that a drive moves along gets to `coordinate`.
  [[nodiscard]] double DrivenTo(const Leg& leg, double coordinate) const;
  // Only `coordinate` and `rate` are set.
  [[nodiscard]] Progress InPass(double time_ms) const;
  [[nodiscard]] double Held(double coordinate) const {
    return std::clamp(coordinate, spec_.least, spec_.greatest);
  }
  // Whether the progress track falls at this time of a forward pass, or did so last.
  [[nodiscard]] bool Falls(double time_ms, double rate, bool returning) const;
  void AddSeries(int marker, std::span<const Visit> visits,
                 std::vector<EventSchedule::Series>& series) const;

  ItinerarySpec spec_;
  std::vector<Leg> legs_;
  Pacing pacing_;
  std::shared_ptr<const Itinerary> back_;
};

}  // namespace curvecast::internal
