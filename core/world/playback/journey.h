#pragma once

#include "curvecast/core/motion/internal/steering.h"
#include "curvecast/core/world/playback/switcher.h"

namespace curvecast {

// What a steered instance plays at each reading of its clock. Immutable: share it freely between
// threads. It keeps the assets that it plays.
class Journey {
 public:
  // A switch that was taken.
  struct Switch {
    // The index in `changes`.
    int change;
    v1::SwitchPlace thrown;
    // The path that it left, and whether that was the ring of the act before.
    const internal::Way* from;
    bool from_ring;
  };

  // `instance` must have passed CheckInstance. Fails, naming the field, for a marker or a route
  // that does not fit. Changes after `until_ms` are left out.
  [[nodiscard]] static Result<Journey> Create(const Snapshot& content, const Target& target,
                                              const v1::Instance& instance,
                                              double until_ms = HUGE_VAL);
  // The same, from the revision's memo if that saves work.
  [[nodiscard]] static Result<std::shared_ptr<const Journey>> Find(const Snapshot& content,
                                                                   const Target& target,
                                                                   const v1::Instance& instance);

  [[nodiscard]] Act::Cue CueAt(double clock_ms) const;
  // Its velocity is per second of the clock.
  [[nodiscard]] Reading Read(double clock_ms) const;

  // Hands `visit` each marker that it passes in a window of the clock, with the clock's reading
  // then. The rest is as for EventSchedule::ForEach.
  [[nodiscard]] Result<> ForEachMarker(
      const TimeWindow& window, size_t most, size_t so_far,
      internal::FunctionRef<void(const std::string& name, double clock_ms)> visit) const;

  // The rest is for restating an instance.
  // The time that it plays at its start, without its phase.
  [[nodiscard]] double origin_ms() const { return origin_ms_; }
  [[nodiscard]] const TimedAsset& first() const { return *acts_[0].asset; }
  [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }
  [[nodiscard]] bool IsOnRing(double clock_ms) const;
  // The rate at `until_ms`, and where that is heading.
  [[nodiscard]] const internal::Steering::Ramp& last_ramp() const { return last_ramp_; }

 private:
  struct Reel {
    // An index of `acts_`.
    size_t act;
    double travelled;
  };

  Journey(Act first, double origin_ms, const v1::Instance& instance);
  [[nodiscard]] Result<> Apply(const v1::InstanceChange& change, int index,
                               const Switcher& switcher);
  void Jump(double time_ms, double travelled);

  std::vector<Act> acts_;
  std::vector<Reel> reels_;
  double origin_ms_;
  internal::Steering steering_;
  std::vector<Switch> switches_;
  internal::Steering::Ramp last_ramp_{};
};

// The indices of an instance's changes, in order of time.
[[nodiscard]] std::vector<int> ChangesInOrder(const v1::Instance& instance);

}  // namespace curvecast
