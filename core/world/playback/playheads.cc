#include "curvecast/core/world/playback/playheads.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

// Up to four numbers, with zeros after them.
Vec4 Padded(const Numbers& numbers) {
  return MakeVec<4>([&](int axis) { return axis < numbers.size() ? numbers[axis] : 0.0; });
}

Result<> CheckNumbers(const char* field, const Numbers& numbers, int size) {
  if (!numbers.empty() && numbers.size() != size) {
    return InvalidArgument("{}: must have {} numbers for this asset, got {}", field, size,
                           numbers.size());
  }
  if (std::ranges::all_of(Padded(numbers).at, [](double x) { return std::isfinite(x); })) return {};
  return InvalidArgument("{}: must be finite", field);
}

Result<> CheckTurn(const char* field, const Numbers& numbers, int size) {
  if (auto ok = CheckNumbers(field, numbers, size); !ok) return ok;
  if (numbers.size() != 4 || Padded(numbers) != Vec4{}) return {};
  return InvalidArgument("{}: must not be zero", field);
}

Result<> CheckTransform(const TimedAsset& asset, const v1::Transform& transform) {
  const bool is_sequence = asset.as_sequence() != nullptr;
  if (!asset.columns().Has(v1::Samples::VELOCITY) && asset.path() == nullptr && !is_sequence) {
    return InvalidArgument("transform: a {} takes none", asset.kind());
  }
  if (transform.has_scale() && !(transform.scale() > 0 && std::isfinite(transform.scale()))) {
    return InvalidArgument("transform.scale: must be finite and positive, got {}",
                           transform.scale());
  }
  const int turn_size = !is_sequence                     ? asset.form().TurnSize()
                        : transform.rotation_size() == 1 ? 1
                                                         : 4;
  if (auto ok = CheckTurn("transform.rotation", transform.rotation(), turn_size); !ok) return ok;
  if (is_sequence && transform.translation_size() == 2)
    return CheckNumbers("transform.translation", transform.translation(), 2);
  // One placement serves the position and the rotation track of the same thing.
  return CheckNumbers("transform.translation", transform.translation(),
                      asset.is_rotation() || is_sequence ? 3 : asset.dimensions());
}

Result<> CheckBlend(const TimedAsset& asset, const v1::Blend& blend) {
  if (!asset.columns().Has(v1::Samples::VELOCITY))
    return InvalidArgument("blend: a {} takes none", asset.kind());
  if (!(std::isfinite(EndOf(blend)) && blend.duration_ms() > 0)) {
    return InvalidArgument(
        "blend: must have a finite start_ms and a positive duration_ms, got {} and {}",
        blend.start_ms(), blend.duration_ms());
  }
  if (asset.is_rotation() && blend.turn().empty())
    return InvalidArgument("blend.turn: is required");
  if (auto ok = CheckTurn("blend.turn", blend.turn(), asset.form().TurnSize()); !ok) return ok;
  return CheckNumbers("blend.offset", blend.offset(), asset.dimensions());
}

Result<> CheckRate(double rate) {
  constexpr double kMaxRate = 1e6;
  if (std::abs(rate) <= kMaxRate) return {};
  return InvalidArgument("rate: must be from -{0} to {0}, got {1}", kMaxRate, rate);
}

Result<> CheckTime(const char* field, double time_ms) {
  if (std::abs(time_ms) <= 1e200) return {};
  return InvalidArgument("{}: must be finite, got {}", field, time_ms);
}

Result<> CheckChange(const TimedAsset& asset, const v1::InstanceChange& change) {
  for (const Result<>& ok :
       {CheckTime("time_ms", change.time_ms()), CheckRate(change.rate()),
        CheckTime("ramp_ms", change.ramp_ms()), CheckTime("seek_ms", change.seek_ms()),
        CheckTime("travelled_offset", change.travelled_offset()),
        CheckTime("thrown.distance", change.thrown().distance()),
        CheckTime("thrown.speed", change.thrown().speed())}) {
    if (!ok) return ok;
  }
  if (change.change_case() == v1::InstanceChange::CHANGE_NOT_SET)
    return InvalidArgument("rate: is required, or else route, spline or seek_ms");
  if (change.ramp_ms() < 0 || (change.ramp_ms() > 0 && !change.has_rate()))
    return InvalidArgument("ramp_ms: must be 0 or more, and goes only with rate, got {}",
                           change.ramp_ms());
  if ((change.has_route() || change.has_spline()) && asset.course() == nullptr) {
    return InvalidArgument("{}: only a mover can switch, and this is a {}",
                           change.has_route() ? "route" : "spline", asset.kind());
  }
  return {};
}

internal::Transform ToTransform(const v1::Transform& transform) {
  return {transform.has_scale() ? std::optional(transform.scale()) : std::nullopt,
          {transform.rotation_size(), Padded(transform.rotation())},
          Padded(transform.translation())};
}

}  // namespace

std::optional<internal::Fade> BlendAt(const v1::Blend& blend, double server_ms) {
  if (!(blend.duration_ms() > 0 && server_ms < EndOf(blend))) return std::nullopt;
  return internal::Fade{blend.start_ms(),
                        blend.duration_ms(),
                        Padded(blend.offset()),
                        {blend.turn_size(), Padded(blend.turn())}};
}

v1::Blend ToMessage(const internal::Fade& blend, internal::ValueForm form) {
  v1::Blend message;
  message.set_start_ms(blend.start_ms);
  message.set_duration_ms(blend.duration_ms);
  const auto& offset = blend.offset.at;
  if (!form.is_rotation)
    message.mutable_offset()->Add(offset.begin(), offset.begin() + form.dimensions);
  const auto& turn = blend.turn.numbers.at;
  message.mutable_turn()->Add(turn.begin(), turn.begin() + std::min(blend.turn.size, 4));
  return message;
}

Playhead PlayheadOf(const v1::ClockState& clock, const v1::AssetState& state,
                    const TimedAsset& asset, double server_ms) {
  Playhead head{server_ms, LineOf(clock), state.phase_ms(), BlendAt(state.blend(), server_ms)};
  if (asset.waits_to_play()) [[unlikely]]
    head.instance = {HUGE_VAL, 1, asset.origin_ms()};
  return head;
}

Result<> CheckInstance(const TimedAsset& asset, const v1::Instance& instance) {
  constexpr int kMostChanges = 10'000;
  if (auto ok = CheckRate(instance.rate()); !ok) return ok;
  if (auto ok = CheckTime("start_ms", instance.start_ms()); !ok) return ok;
  if (auto ok = CheckTime("phase_ms", instance.phase_ms()); !ok) return ok;
  if (auto ok = CheckTime("from_ms", instance.from_ms()); !ok) return ok;
  if (auto ok = CheckTime("start_distance", instance.start_distance()); !ok) return ok;
  if ((instance.has_start_distance() || instance.has_start_marker()) && asset.course() == nullptr) {
    return InvalidArgument("{}: is for a mover, and this is a {}; give from_ms",
                           instance.has_start_marker() ? "start_marker" : "start_distance",
                           asset.kind());
  }
  if (instance.changes_size() > kMostChanges) {
    return InvalidArgument("changes: must be at most {}, got {}; rebase it with keep_ms",
                           kMostChanges, instance.changes_size());
  }
  for (int i = 0; i < instance.changes_size(); ++i) {
    const auto ok = CheckChange(asset, instance.changes(i));
    if (!ok) return InvalidArgument("changes[{}].{}", i, ok.error().message);
  }
  if (auto ok = instance.has_blend() ? CheckBlend(asset, instance.blend()) : Result<>(); !ok)
    return ok;
  return instance.has_transform() ? CheckTransform(asset, instance.transform()) : Result<>();
}

Playhead PlayheadOf(const v1::ClockState& clock, const v1::Instance& instance,
                    const TimedAsset& asset, double server_ms) {
  // A journey has applied its own rate by the time that the playhead finishes a reading.
  const double rate = instance.has_rate() && !IsSteered(instance) ? instance.rate() : 1;
  return {
      server_ms, LineOf(clock), instance.phase_ms(), BlendAt(instance.blend(), server_ms),
      Playhead::Instance{instance.start_ms(), rate, asset.origin_ms(),
                         instance.has_transform() ? std::optional(ToTransform(instance.transform()))
                                                  : std::nullopt}};
}

}  // namespace curvecast
