#pragma once

#include "curvecast/core/motion/internal/playhead.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/clock.pb.h"

namespace curvecast {

// A clock that reads 0 at `server_ms`, and runs at rate 1.
[[nodiscard]] v1::ClockState NewClock(double server_ms);

[[nodiscard]] inline internal::ClockLine LineOf(const v1::ClockState& clock) {
  return {clock.anchor_server_ms(), clock.anchor_time_ms(), clock.paused() ? 0 : clock.rate()};
}

// What `clock` reads at `server_ms`.
[[nodiscard]] inline double ReadClock(const v1::ClockState& clock, double server_ms) {
  return LineOf(clock).At(server_ms);
}

// Fails, naming the field, if a number in `operation` is out of range.
[[nodiscard]] Result<> CheckOperation(const v1::ClockOperation& operation);

// Whether `operation` would make a difference to `clock`.
[[nodiscard]] bool WouldChange(const v1::ClockState& clock, const v1::ClockOperation& operation);

// `clock` after `operation` has been done to it at `server_ms`.
[[nodiscard]] v1::ClockState Operate(const v1::ClockState& clock,
                                     const v1::ClockOperation& operation, double server_ms);

// A clock as the subject of a query: its value at a time is that time.
class ClockAsset final : public TimedAsset {
 public:
  [[nodiscard]] const char* kind() const override { return "clock"; }
  [[nodiscard]] int dimensions() const override { return 1; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> wrap) const override;
  [[nodiscard]] internal::Pacing pacing() const override;
  void Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& /*out*/) const override {
  }
};

extern const AssetKind kClockKind;

}  // namespace curvecast
