#include "curvecast/core/world/playback/playback.h"
#include "curvecast/core/world/assets/dolly_asset.h"
#include "curvecast/core/world/assets/sequence_asset.h"
#include "curvecast/core/world/playback/journey.h"

#include <cmath>

namespace curvecast {

struct Crew {
  // By DollyAsset::Role. One that is not filled has no asset.
  std::array<Playback, DollyAsset::kRoleCount> cast{};
};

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
  Playback playback{*timed,
                    PlayheadOf((*clock)->state().clock(), **state, **timed, scene.server_ms)};
  if (!target.spec->has_dolly()) return playback;
  const auto crew = std::make_shared<Crew>();
  for (int role = 0; role < DollyAsset::kRoleCount; ++role) {
    const std::string& name = DollyAsset::NameIn(target.spec->dolly(), role);
    if (name.empty()) continue;
    const auto part = scene.content->Get(ResolveReference(target.spec->name(), name))
                          .and_then([](const Entry* entry) { return Target::Of(*entry); });
    if (!part) return Forward(part);
    auto played = Published(history, scene, *part);
    if (!played) return played;
    crew->cast[role] = std::move(*played);
  }
  playback.crew = crew;
  return playback;
}

// Adds the playhead's blend and transform.
Result<Reading> Finished(const Playback& playback, Reading reading) {
  const Playhead& head = playback.head;
  // A sequence's reading is a time. Its transform is for its nodes.
  if (head.IsPlain() || playback.asset->as_sequence() != nullptr) return reading;
  head.Finish(playback.asset->form(), reading);
  // Zero times anything but a finite number is NaN.
  if (head.instance && std::isnan(Dot(reading.position, Vec4{}) + Dot(reading.velocity, Vec4{}) +
                                  Dot(reading.push, Vec4{}))) {
    return InvalidArgument("transform: the result overflows");
  }
  return reading;
}

std::optional<internal::Transform> TransformOf(const Playhead& head) {
  return head.instance ? head.instance->transform : std::nullopt;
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
  Playback playback{*timed,
                    PlayheadOf((*clock)->state().clock(), instance, **timed, scene.server_ms)};
  if (!IsSteered(instance)) return playback;
  auto journey = Journey::Find(*scene.content, target, instance);
  if (!journey) return Forward(journey, "instance of " + AssetLabel(target.spec->name()));
  playback.journey = std::move(*journey);
  return playback;
}

Result<Reading> Playback::Read(std::optional<Wrap> wrap) const {
  if (crew) return Shoot().map(ToReading);
  return Finished(*this, journey ? journey->Read(ClockMs()) : asset->Read(head.AssetMs(), wrap));
}

Result<Shot> Playback::Shoot(const std::optional<Vec3>& look_at) const {
  const auto& dolly = static_cast<const DollyAsset&>(*asset);
  if (!crew) {
    const Shot shot =
        dolly.ShotAt(journey ? journey->CueAt(ClockMs()).time_ms : head.AssetMs(), look_at);
    return Finished(*this, ToReading(shot)).map([&](const Reading& placed) {
      return ToShot(placed, shot.fov);
    });
  }
  DollyAsset::Cues cues;
  for (size_t role = 0; role < cues.size(); ++role) {
    Playback part = crew->cast[role];
    if (part.asset == nullptr) continue;
    // The dolly's playhead may have been moved on since the crew was made.
    part.head.server_ms = head.server_ms;
    const std::optional<internal::Fade>& blend = part.head.blend;
    if (blend && head.server_ms >= blend->start_ms + blend->duration_ms) part.head.blend.reset();
    cues[role] = part.Read().value_or(Reading());
  }
  return dolly.ShotFor(cues, look_at);
}

SequenceSample Playback::Pose(std::span<NodePose> out) const {
  const SequenceAsset& played = *asset->as_sequence();
  const Reading reading = Read().value_or(Reading());
  return played.Show({reading.position[0], reading.done}, TransformOf(head), out);
}

Result<> Playback::AppendTo(const Sampling& sampling, v1::Samples& out) const {
  const ColumnSet columns = sampling.columns;
  Result<Reading> reading;
  const SequenceAsset* sequence = asset->as_sequence();
  if (sequence == nullptr && asset->columns().Has(v1::Samples::FOV)) {
    const auto shot = Shoot(sampling.look_at);
    if (shot && columns.Has(v1::Samples::FOV)) out.add_fov(shot->fov);
    reading = shot.map(ToReading);
  } else {
    reading = Read(sampling.wrap);
  }
  if (!reading) return Forward(reading);
  AppendReading(*reading, ClockMs(), asset->dimensions(), columns, out);
  if (sequence != nullptr) {
    sequence->AppendPose(sampling, reading->position[0], TransformOf(head), out);
  } else if (columns.Has(v1::Samples::CHANNELS)) {
    const TimedAsset& shown = journey ? *journey->CueAt(ClockMs()).asset : *asset;
    AppendChannels(shown.path(), {&reading->u, 1}, out.count(), *out.mutable_channels());
  }
  out.set_count(out.count() + 1);
  return {};
}

}  // namespace curvecast
