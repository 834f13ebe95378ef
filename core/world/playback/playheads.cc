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

Result<> CheckTurn(const char* field, const Numbers& numbers, const TimedAsset& asset) {
  if (auto ok = CheckNumbers(field, numbers, asset.form().TurnSize()); !ok) return ok;
  if (numbers.size() != 4 || Padded(numbers) != Vec4{}) return {};
  return InvalidArgument("{}: must not be zero", field);
}

Result<> CheckTransform(const TimedAsset& asset, const v1::Transform& transform) {
  if (!asset.columns().Has(v1::Samples::VELOCITY)) {
    return InvalidArgument("transform: a {} takes none", asset.kind());
  }
  if (transform.has_scale() && !(transform.scale() > 0 && std::isfinite(transform.scale()))) {
    return InvalidArgument("transform.scale: must be finite and positive, got {}",
                           transform.scale());
  }
  if (auto ok = CheckTurn("transform.rotation", transform.rotation(), asset); !ok) return ok;
  // One placement serves the position and the rotation track of the same thing.
  return CheckNumbers("transform.translation", transform.translation(),
                      asset.is_rotation() ? 3 : asset.dimensions());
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
  if (auto ok = CheckTurn("blend.turn", blend.turn(), asset); !ok) return ok;
  return CheckNumbers("blend.offset", blend.offset(), asset.dimensions());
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

Playhead PlayheadOf(const v1::ClockState& clock, const v1::AssetState& state, double server_ms) {
  return {server_ms, LineOf(clock), state.phase_ms(), BlendAt(state.blend(), server_ms)};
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
  if (auto ok = instance.has_blend() ? CheckBlend(asset, instance.blend()) : Result<>(); !ok)
    return ok;
  return instance.has_transform() ? CheckTransform(asset, instance.transform()) : Result<>();
}

Playhead PlayheadOf(const v1::ClockState& clock, const v1::Instance& instance,
                    const TimedAsset& asset, double server_ms) {
  return {server_ms, LineOf(clock), instance.phase_ms(), BlendAt(instance.blend(), server_ms),
          Playhead::Instance{
              instance.start_ms(), instance.has_rate() ? instance.rate() : 1, asset.origin_ms(),
              instance.has_transform() ? std::optional(ToTransform(instance.transform()))
                                       : std::nullopt}};
}

}  // namespace curvecast
