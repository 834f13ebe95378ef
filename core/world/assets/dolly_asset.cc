#include "curvecast/core/world/assets/dolly_asset.h"

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/route_builder.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

// The fields that name its parts, with the roles first.
std::vector<Mention> DollyMentions(const v1::Dolly& spec, const std::string& prefix) {
  return {{prefix + "mover", &spec.mover(), v1::Asset::kMover},
          {prefix + "look_at", &spec.look_at(), v1::Asset::kMover, KindBit(v1::Asset::kTrack)},
          {prefix + "fov_track", &spec.fov_track(), v1::Asset::kTrack},
          {prefix + "spline", &spec.spline(), v1::Asset::kSpline}};
}

Result<AssetPtr> DollyPart(const v1::Asset& asset, int index, int dimensions,
                           const PartFinder& parts) {
  const Mention mention = DollyMentions(asset.dolly(), "")[index];
  auto part = CompiledPart(asset.name(), mention, parts);
  if (!part || (*part)->dimensions() == dimensions) return part;
  return InvalidArgument("{}: {} must have {} dimensions, got {}", mention.field,
                         Quoted(*mention.name), dimensions, (*part)->dimensions());
}

Result<> CheckFov(const char* field, const Box<double>& values) {
  for (const double fov : {values.min, values.max}) {
    if (fov > 0 && fov < kPi) continue;
    return InvalidArgument("{}: must be radians between 0 and pi, got {}", field, fov);
  }
  return {};
}

}  // namespace

Result<std::optional<Vec3>> ReadOptionalPoint(const char* field, const Numbers& numbers) {
  if (numbers.empty()) return std::nullopt;
  const auto point = ToPoint<Vec3>(numbers);
  if (!point) return Forward(point, field);
  for (const double number : point->at) {
    if (!(std::abs(number) <= 1e300))
      return InvalidArgument("{}: must be finite, got {}", field, number);
  }
  return *point;
}

const std::string& DollyAsset::NameIn(const v1::Dolly& spec, int role) {
  return role == kRider ? spec.mover() : role == kSubject ? spec.look_at() : spec.fov_track();
}

Result<AssetPtr> DollyAsset::Compile(const v1::Asset& asset, const PartFinder& parts) {
  auto dolly = std::make_shared<DollyAsset>();
  if (auto ok = dolly->ReadRide(asset, parts); !ok) return Forward(ok);
  if (auto ok = dolly->ReadSubject(asset, parts); !ok) return Forward(ok);
  if (auto ok = dolly->ReadLens(asset, parts); !ok) return Forward(ok);
  return dolly;
}

Result<> DollyAsset::ReadRide(const v1::Asset& asset, const PartFinder& parts) {
  const v1::Dolly& spec = asset.dolly();
  if (spec.ride_case() == v1::Dolly::RIDE_NOT_SET)
    return InvalidArgument("dolly: must have a mover or a spline to ride");
  const auto ride = DollyPart(asset, spec.has_mover() ? kRider : kRoleCount, 3, parts);
  if (!ride) return Forward(ride);
  if (spec.has_mover()) cast_[kRider] = *ride;
  rail_ = spec.has_mover() ? static_cast<const AnyMover&>(**ride).shared_path() : AsPath(*ride);
  return {};
}

Result<> DollyAsset::ReadSubject(const v1::Asset& asset, const PartFinder& parts) {
  const v1::Dolly& spec = asset.dolly();
  const auto point = ReadOptionalPoint("look_at_point", spec.look_at_point());
  if (!point) return Forward(point);
  point_ = *point;
  const auto offset = ReadOptionalPoint("look_offset", spec.look_offset());
  if (!offset) return Forward(offset);
  look_offset_ = offset->value_or(Vec3{});
  if (spec.look_at().empty()) return {};
  if (point_) return InvalidArgument("look_at_point: cannot go with look_at");
  return DollyPart(asset, kSubject, 3, parts).map([&](const AssetPtr& part) {
    cast_[kSubject] = part;
  });
}

Result<> DollyAsset::ReadLens(const v1::Asset& asset, const PartFinder& parts) {
  const v1::Dolly& spec = asset.dolly();
  if (spec.has_fov_track()) {
    const auto track = DollyPart(asset, kLens, 1, parts);
    if (!track) return Forward(track);
    cast_[kLens] = *track;
    const Track<double>& lens = static_cast<const TrackAsset<double>&>(**track).track();
    internal::Spend(lens.size());
    return CheckFov("fov_track", lens.Bounds());
  }
  if (spec.has_fov_channel()) {
    fov_channel_ =
        static_cast<const SplineAsset<Vec3>&>(*rail_).path()->FindChannel(spec.fov_channel());
    if (fov_channel_) return CheckFov("fov_channel", rail_->channels()[*fov_channel_].values);
    return InvalidArgument("fov_channel: the rail has no channel {}", Quoted(spec.fov_channel()));
  }
  if (spec.has_fov()) fov_ = spec.fov();
  return CheckFov("fov", {fov_, fov_});
}

Shot DollyAsset::ShotFor(const Cues& cues, const std::optional<Vec3>& look_at) const {
  const Path<Vec3>& rail = *static_cast<const SplineAsset<Vec3>&>(*rail_).path();
  std::optional<Vec3> target = look_at ? look_at : point_;
  if (!target && cast_[kSubject]) target = Narrow<Vec3>(cues[kSubject].position);
  if (target) target = *target + look_offset_;
  Shot shot;
  if (cast_[kRider]) {
    shot = ToShot(cues[kRider], fov_);
  } else {
    const NearestPlace<Vec4> place =
        rail_->NearestTo(Widen(target.value_or(rail.spline().At(0))), {});
    shot = {Narrow<Vec3>(place.position),
            rail.spline().Direction(place.u),
            rail.Up(place.u),
            rail.Orientation(place.u),
            fov_,
            place.u,
            place.distance};
  }
  // A blend may take the track's value out of its own bounds.
  if (cast_[kLens]) shot.fov = std::clamp(cues[kLens].position[0], 1e-9, kPi - 1e-9);
  if (fov_channel_) shot.fov = rail.Channel(*fov_channel_, shot.u).value_or(fov_);
  return target ? LookingAt(shot, *target, rail.Roll(shot.u)) : shot;
}

Shot DollyAsset::ShotAt(double time_ms, const std::optional<Vec3>& look_at) const {
  Cues cues;
  for (int role = 0; role < kRoleCount; ++role) {
    if (cast_[role]) cues[role] = cast_[role]->timed()->Read(time_ms);
  }
  return ShotFor(cues, look_at);
}

ColumnSet DollyAsset::columns() const {
  using v1::Samples;
  return {Samples::VALUE,     Samples::TIME_MS, Samples::U,           Samples::DISTANCE,
          Samples::DIRECTION, Samples::UP,      Samples::ORIENTATION, Samples::FOV};
}

Reading DollyAsset::Read(double time_ms, std::optional<Wrap> /*wrap*/) const {
  return ToReading(ShotAt(time_ms));
}

const TimedAsset* DollyAsset::pacer() const {
  for (const AssetPtr& part : cast_) {
    if (part) return part->timed();
  }
  return nullptr;
}

internal::Pacing DollyAsset::pacing() const {
  return pacer() != nullptr ? pacer()->pacing() : internal::Pacing();
}

double DollyAsset::origin_ms() const { return pacer() != nullptr ? pacer()->origin_ms() : 0; }
double DollyAsset::EndMs() const { return pacer() != nullptr ? pacer()->EndMs() : 0; }

void DollyAsset::Sample(const Sampling& sampling, std::span<const double> at,
                        v1::Samples& out) const {
  for (const double time_ms : at) {
    internal::Spend(10);
    const Shot shot = ShotAt(time_ms, sampling.look_at);
    AppendReading(ToReading(shot), time_ms, dimensions(), sampling.columns, out);
    if (sampling.columns.Has(v1::Samples::FOV)) out.add_fov(shot.fov);
  }
}

void DollyAsset::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  v1::MeasureResponse of_rail;
  rail_->Measure({}, of_rail);
  out.mutable_bounds()->Swap(of_rail.mutable_bounds());
  out.set_start_ms(origin_ms());
  out.set_duration_ms(pacing().pass_ms);
}

Reading ToReading(const Shot& shot) {
  return {.position = Widen(shot.position),
          .direction = Widen(shot.direction),
          .up = shot.up,
          .orientation = shot.orientation,
          .u = shot.u,
          .distance = shot.distance};
}

Shot ToShot(const Reading& reading, double fov) {
  return {Narrow<Vec3>(reading.position),
          Narrow<Vec3>(reading.direction),
          reading.up,
          reading.orientation,
          fov,
          reading.u,
          reading.distance};
}

constinit const AssetKind kDollyKind{
    .field = v1::Asset::kDolly,
    .name = "dolly",
    .compile = DollyAsset::Compile,
    .parts = [](const v1::Asset& spec) { return DollyMentions(spec.dolly(), "dolly."); },
    .pacer = [](const v1::Asset& spec) -> const std::string& {
      int role = 0;
      while (role < DollyAsset::kLens && DollyAsset::NameIn(spec.dolly(), role).empty()) ++role;
      return DollyAsset::NameIn(spec.dolly(), role);
    }};

}  // namespace curvecast
