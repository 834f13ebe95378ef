#include "curvecast/core/world/assets/clock_asset.h"

#include <cmath>

namespace curvecast {

v1::ClockState NewClock(double server_ms) {
  v1::ClockState clock;
  clock.set_anchor_server_ms(server_ms);
  clock.set_rate(1);
  return clock;
}

Result<> CheckOperation(const v1::ClockOperation& operation) {
  // These keep every reading finite.
  constexpr double kMaxSeekMs = 1e15;
  constexpr double kMaxRate = 1e6;
  if (!(std::abs(operation.seek_ms()) <= kMaxSeekMs)) {
    return InvalidArgument("seek_ms: must be within {:g} of 0, got {}", kMaxSeekMs,
                           operation.seek_ms());
  }
  if (!(operation.rate() >= 0 && operation.rate() <= kMaxRate)) {
    return InvalidArgument("rate: must be from 0 to {}, got {}", kMaxRate, operation.rate());
  }
  return {};
}

bool WouldChange(const v1::ClockState& clock, const v1::ClockOperation& operation) {
  const bool stands_there =
      LineOf(clock).rate == 0 && operation.seek_ms() == clock.anchor_time_ms();
  return (operation.has_seek_ms() && !stands_there) ||
         (operation.has_paused() && operation.paused() != clock.paused()) ||
         (operation.has_rate() && operation.rate() != clock.rate());
}

v1::ClockState Operate(const v1::ClockState& clock, const v1::ClockOperation& operation,
                       double server_ms) {
  v1::ClockState next = clock;
  next.set_anchor_server_ms(server_ms);
  next.set_anchor_time_ms(operation.has_seek_ms() ? operation.seek_ms()
                                                  : ReadClock(clock, server_ms));
  if (operation.has_paused()) next.set_paused(operation.paused());
  if (operation.has_rate()) next.set_rate(operation.rate());
  return next;
}

ColumnSet ClockAsset::columns() const { return {v1::Samples::VALUE, v1::Samples::TIME_MS}; }

Reading ClockAsset::Read(double time_ms, std::optional<Wrap> /*wrap*/) const {
  return {Widen(time_ms)};
}

internal::Pacing ClockAsset::pacing() const { return {.passes = HUGE_VAL}; }

constinit const AssetKind kClockKind{
    .field = v1::Asset::kClock,
    .name = "clock",
    .compile = [](const v1::Asset&, const PartFinder&) -> Result<AssetPtr> {
      return std::make_shared<ClockAsset>();
    }};

}  // namespace curvecast
