#include "curvecast/core/world/playback/playback.h"

#include <cmath>

namespace curvecast {
namespace {

Result<const TimedAsset*> Timed(const Target& target) {
  if (target.asset->timed() != nullptr) return target.asset->timed();
  return InvalidArgument("{}: a {} does not change with time", AssetLabel(target.spec->name()),
                         target.asset->kind());
}

// `history` is null for the asset as authored.
Result<Playback> Published(const History* history, const Scene& scene, const Target& target) {
  const auto timed = Timed(target);
  if (!timed) return Forward(timed);
  const auto clock = scene.ClockFor(target);
  if (!clock) return Forward(clock);
  const auto state = history != nullptr && target.entry != nullptr
                         ? history->StateIn(scene, *target.entry, **clock)
                         : Unowned(v1::AssetState::default_instance());
  if (!state) return Forward(state);
  return Playback{*timed, PlayheadOf((*clock)->state().clock(), **state, scene.server_ms)};
}

}  // namespace

Result<Playback> Playback::Of(const History& history, const Scene& scene, const Target& target) {
  return Published(&history, scene, target);
}

Result<Playback> Playback::AsAuthored(const Scene& scene, const Target& target) {
  return Published(nullptr, scene, target);
}

Result<Playback> Playback::Of(const Scene& scene, const Target& target,
                              const v1::Instance& instance) {
  const auto timed = Timed(target);
  if (!timed) return Forward(timed);
  if (auto ok = CheckInstance(**timed, instance); !ok)
    return Forward(ok, "instance of " + AssetLabel(target.spec->name()));
  const auto clock =
      instance.clock().empty() ? scene.ClockFor(target) : scene.FindClock(instance.clock());
  if (!clock) return Forward(clock);
  return Playback{*timed,
                  PlayheadOf((*clock)->state().clock(), instance, **timed, scene.server_ms)};
}

Result<Reading> Playback::Read(std::optional<Wrap> wrap) const {
  Reading reading = asset->Read(head.AssetMs(), wrap);
  if (head.IsPlain()) return reading;
  head.Finish(asset->form(), reading);
  // Zero times anything but a finite number is NaN.
  if (head.instance && std::isnan(Dot(reading.position, Vec4{}) + Dot(reading.velocity, Vec4{}) +
                                  Dot(reading.push, Vec4{}))) {
    return InvalidArgument("transform: the result overflows");
  }
  return reading;
}

}  // namespace curvecast
