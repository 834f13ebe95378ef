#include "curvecast/core/world/assets/mover_asset.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

using v1::Samples;

// The compiled form of an asset that a mover is built on.
Result<AssetPtr> PartOf(const char* field, const std::string& name, const Part& part,
                        v1::Asset::KindCase kind) {
  if (part.spec == nullptr && !name.empty())
    return Fail(ErrorCode::kNotFound, "{}: no asset {}", field, Quoted(name));
  if (part.spec == nullptr || part.spec->kind_case() != kind) {
    return InvalidArgument("{}: must name a {}, got {}", field, KindOf(kind).name, Quoted(name));
  }
  if (!*part.compiled) return Forward(*part.compiled, field);
  return *part.compiled;
}

Result<MoverSpec> ToSpec(const v1::Mover& message, const v1::Spline& spline, const Part& progress) {
  MoverSpec spec{.start_ms = message.start_ms(),
                 .wrap = ToWrap(message.wrap()),
                 .repeat = message.repeat(),
                 .from_distance = message.from_distance(),
                 .reverse = message.reverse(),
                 .side_offset = message.side_offset(),
                 .pace = message.pace() == v1::Mover::PARAMETER ? Pace::kParameter : Pace::kEven,
                 .exit_speed = message.exit_speed()};
  if (message.has_speed()) spec.speed = message.speed();
  if (message.has_duration_ms()) spec.duration_ms = message.duration_ms();
  if (message.ease() != v1::Ease::NONE) spec.ease = ToEase(message.ease());
  if (message.has_to_distance()) spec.to_distance = message.to_distance();
  for (const v1::Stop& stop : message.stops()) spec.stops.push_back({stop.point(), stop.wait_ms()});
  for (const v1::PathMarker& marker : spline.markers()) {
    spec.markers.push_back(marker.has_point() ? PathPlace{marker.point()}
                                              : PathPlace{.distance = marker.distance()});
  }
  if (!message.has_progress()) return spec;

  const auto track = PartOf("progress", message.progress(), progress, v1::Asset::kTrack);
  if (!track) return Forward(track);
  if ((*track)->dimensions() != 1) {
    return InvalidArgument("progress: {} must have 1 value, got {}", Quoted(message.progress()),
                           (*track)->dimensions());
  }
  spec.progress = {*track, &static_cast<const TrackAsset<double>&>(**track).track()};
  return spec;
}

}  // namespace

template <BuiltInPoint T>
ColumnSet MoverAsset<T>::columns() const {
  ColumnSet set = {Samples::VALUE,    Samples::TIME_MS,   Samples::U,
                   Samples::DISTANCE, Samples::DIRECTION, Samples::VELOCITY,
                   Samples::LAP,      Samples::PUSH,      Samples::DONE};
  if (kDimensions<T> == 2) set.Add(Samples::HEADING);
  if (kDimensions<T> == 3) set.Add(Samples::UP);
  if (kDimensions<T> == 3) set.Add(Samples::ORIENTATION);
  return set;
}

template <BuiltInPoint T>
void MoverAsset<T>::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  out.set_start_ms(origin_ms());
  out.set_duration_ms(pacing().pass_ms);
  out.set_length(mover_.length());
  const auto box = mover_.path().spline().Bounds();
  SetBounds(box.min, box.max, out);
}

template class MoverAsset<double>;
template class MoverAsset<Vec2>;
template class MoverAsset<Vec3>;
template class MoverAsset<Vec4>;

namespace {

Result<AssetPtr> CompileMover(const v1::Asset& asset, const PartFinder& parts) {
  const v1::Mover& spec = asset.mover();
  const Part spline = parts(ResolveReference(asset.name(), spec.spline()));
  const Part progress = parts(ResolveReference(asset.name(), spec.progress()));
  const auto compiled = PartOf("spline", spec.spline(), spline, v1::Asset::kSpline);
  if (!compiled) return Forward(compiled);
  const v1::Spline& shape = spline.spec->spline();
  // It has its own copy of the markers, and looks through all of its track.
  for (const v1::PathMarker& marker : shape.markers())
    internal::Hold(2 * sizeof(std::string) + marker.name().size());
  internal::Spend(shape.markers_size() +
                  (progress.spec != nullptr ? progress.spec->track().keys_size() : 0));
  const auto checked = ToSpec(spec, shape, progress);
  if (!checked) return Forward(checked);

  const auto compile = [&]<typename T>(T) -> Result<AssetPtr> {
    const auto& way = static_cast<const SplineAsset<T>&>(**compiled);
    auto mover = Mover<T>::Create(way.path(), *checked);
    if (!mover) return Forward(mover);
    std::vector<std::string> names;
    for (const v1::PathMarker& marker : shape.markers()) names.push_back(marker.name());
    return std::make_shared<MoverAsset<T>>(std::move(*mover), std::move(names), way.fingerprints());
  };
  return WithPointTypeOf(shape.points(0).position(), "spline", compile);
}

// A side offset needs the corners of the whole path. Nothing else grows with the path.
class MoverBuilder final : public AssetBuilder {
 public:
  Result<AssetPtr> Build(const v1::Asset& asset, const PartFinder& parts,
                         internal::Stages& stages) override {
    const v1::Mover& spec = asset.mover();
    if (spec.side_offset() != 0) {
      const Part spline = parts(ResolveReference(asset.name(), spec.spline()));
      if (spline.spec != nullptr && *spline.compiled) {
        FindCorners<Vec2>(***spline.compiled, stages);
        FindCorners<Vec3>(***spline.compiled, stages);
      }
    }
    if (!stages.Once(2'000 + 1'000 * int64_t{spec.stops_size()})) return nullptr;
    return CompileMover(asset, parts);
  }

 private:
  template <BuiltInPoint T>
  void FindCorners(const CompiledAsset& asset, internal::Stages& stages) {
    if (asset.kind() != std::string_view(kSplineKind.name) || asset.dimensions() != kDimensions<T>)
      return;
    const auto* spline = static_cast<const SplineAsset<T>*>(&asset);
    internal::Parts::Corners(*spline->path()).Find(*spline->path(), search_, stages);
  }

  internal::CornerCache::Search search_;
};

}  // namespace

constinit const AssetKind kMoverKind{
    .field = v1::Asset::kMover,
    .name = "mover",
    .compile = CompileMover,
    .size =
        [](const v1::Asset& spec) {
          return AssetSize{.points = spec.mover().stops_size(), .items = spec.mover().stops_size()};
        },
    .clock = [](const v1::Asset& spec) -> const std::string& { return spec.mover().clock(); },
    .parts =
        [](const v1::Asset& spec) {
          return std::vector<Mention>{
              {"mover.spline", &spec.mover().spline(), v1::Asset::kSpline},
              {"mover.progress", &spec.mover().progress(), v1::Asset::kTrack}};
        },
    .builder = [](const v1::Asset&) -> Result<AssetBuilderPtr> {
      return std::make_unique<MoverBuilder>();
    }};

}  // namespace curvecast
