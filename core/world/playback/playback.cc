#include "curvecast/core/world/playback/playback.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/playback/placement.h"

namespace curvecast {
namespace {

Result<const TimedAsset*> Timed(const v1::Asset& spec, const CompiledAsset& asset) {
  if (asset.timed() != nullptr) return asset.timed();
  return InvalidArgument("{}: a {} does not change with time", AssetLabel(spec.name()),
                         asset.kind());
}

Result<> CheckInstance(const TimedAsset& asset, const v1::Instance& instance) {
  constexpr double kMaxRate = 1e6;
  constexpr double kMaxMs = 1e200;
  if (!(instance.rate() >= 0 && instance.rate() <= kMaxRate)) {
    return InvalidArgument("rate: must be from 0 to {}, got {}", kMaxRate, instance.rate());
  }
  if (!(std::abs(instance.start_ms()) <= kMaxMs))
    return InvalidArgument("start_ms: must be finite, got {}", instance.start_ms());
  if (!(std::abs(instance.phase_ms()) <= kMaxMs))
    return InvalidArgument("phase_ms: must be finite, got {}", instance.phase_ms());
  return instance.has_transform() ? CheckTransform(asset, instance.transform()) : Result<>();
}

}  // namespace

const v1::AssetState& StateUnder(std::string_view other_clock, const v1::Asset& spec,
                                 const v1::AssetState& state) {
  return other_clock.empty() || other_clock == ClockOf(spec) ? state
                                                             : v1::AssetState::default_instance();
}

Result<Playback> Playback::Of(const Scene& scene, const v1::Asset& spec, const CompiledAsset& asset,
                              const v1::AssetState& state) {
  const auto timed = Timed(spec, asset);
  if (!timed) return Forward(timed);
  const auto clock = scene.ClockFor(spec);
  if (!clock) return Forward(clock);
  return Playback(**timed, **clock, StateUnder(scene.clock, spec, state));
}

Result<Playback> Playback::Of(const Scene& scene, const v1::Asset& spec, const CompiledAsset& asset,
                              const v1::Instance& instance) {
  const auto timed = Timed(spec, asset);
  if (!timed) return Forward(timed);
  if (auto ok = CheckInstance(**timed, instance); !ok)
    return Forward(ok, "instance of " + AssetLabel(spec.name()));
  const auto clock =
      instance.clock().empty() ? scene.ClockFor(spec) : scene.FindClock(instance.clock());
  if (!clock) return Forward(clock);
  Playback playback(**timed, **clock, v1::AssetState::default_instance());
  playback.instance_ = &instance;
  return playback;
}

double Playback::AssetMs(double clock_ms) const {
  if (instance_ == nullptr) return clock_ms + state_->phase_ms();
  return (std::max(0.0, clock_ms - instance_->start_ms()) * rate() + instance_->phase_ms()) +
         asset_->origin_ms();
}

TimeWindow Playback::AssetWindow(const TimeWindow& clock_window) const {
  const double start_ms = instance_ != nullptr ? instance_->start_ms() : -HUGE_VAL;
  const bool starts = clock_window.from_ms < start_ms && start_ms <= clock_window.to_ms;
  return {AssetMs(clock_window.from_ms), AssetMs(clock_window.to_ms),
          starts || (clock_window.include_from && start_ms <= clock_window.from_ms)};
}

double Playback::ClockMs(double asset_ms) const {
  if (instance_ == nullptr) return asset_ms - state_->phase_ms();
  const double played_ms = (asset_ms - asset_->origin_ms()) - instance_->phase_ms();
  return instance_->start_ms() + (rate() > 0 ? played_ms / rate() : 0);
}

Result<Reading> Playback::At(double server_ms, std::optional<Wrap> wrap) const {
  Reading reading = asset_->Read(AssetMs(ReadClock(*clock_, server_ms)), wrap);
  if (state_->has_blend() && IsFading(state_->blend(), server_ms)) {
    ApplyBlend(*asset_, state_->blend(), server_ms, RunningRate(*clock_), reading);
  }
  if (instance_ == nullptr) return reading;
  reading.velocity =
      ReadClock(*clock_, server_ms) < instance_->start_ms() ? Vec4{} : reading.velocity * rate();
  reading.push = reading.push * rate();
  if (instance_->has_transform()) ApplyTransform(*asset_, instance_->transform(), reading);
  // Zero times anything but a finite number is NaN.
  if (std::isnan(Dot(reading.position, Vec4{}) + Dot(reading.velocity, Vec4{}) +
                 Dot(reading.push, Vec4{}))) {
    return InvalidArgument("transform: the result overflows");
  }
  return reading;
}

}  // namespace curvecast
