#include "curvecast/core/world/assets/mover_builder.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/motion/internal/mover_plan.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/route_builder.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/v1/fields.h"

namespace curvecast {

MoverSpec TimingOf(const v1::Mover& message) {
  MoverSpec spec{.start_ms = message.start_ms(),
                 .wrap = ToWrap(message.wrap()),
                 .repeat = message.repeat(),
                 .reverse = message.reverse(),
                 .side_offset = message.side_offset(),
                 .pace = message.pace() == v1::Mover::PARAMETER ? Pace::kParameter : Pace::kEven,
                 .exit_speed = message.exit_speed()};
  if (message.has_speed()) spec.speed = message.speed();
  if (message.has_duration_ms()) spec.duration_ms = message.duration_ms();
  if (message.ease() != v1::Ease::NONE) spec.ease = ToEase(message.ease());
  if (!message.has_drive()) return spec;
  const v1::Drive& given = message.drive();
  Drive& drive = spec.drive.emplace(Drive{given.top_speed(), given.acceleration()});
  if (given.has_braking()) drive.braking = given.braking();
  if (given.has_cornering()) drive.cornering = given.cornering();
  drive.limit = given.limit();
  return spec;
}

void AddStopsAtMarker(const PathAsset& path, const std::string& name, double wait_ms,
                      std::vector<Stop>& stops) {
  for (const PathMark* marker : MarkersNamed(path, name)) {
    internal::Hold(10 * sizeof(Stop));
    stops.push_back(marker->point ? Stop{*marker->point, wait_ms}
                                  : Stop{0, wait_ms, marker->distance});
  }
}

namespace {

Result<> ReadStops(const v1::Mover& message, const PathAsset& path, std::vector<Stop>& stops) {
  constexpr size_t kMostStops = 1'000'000;
  for (int i = 0; i < message.stops_size(); ++i) {
    const v1::Stop& stop = message.stops(i);
    const bool by_marker = !stop.marker().empty();
    if ((stop.point() != 0 ? 1 : 0) + (by_marker ? 1 : 0) + (stop.has_distance() ? 1 : 0) > 1)
      return InvalidArgument("stops[{}]: takes at most one of point, marker and distance", i);
    // A marker may stand for several stops, so Mover's own checks would give another index.
    const Stop own = {stop.point(), stop.wait_ms(),
                      stop.has_distance() ? std::optional(stop.distance()) : std::nullopt};
    if (auto ok = internal::CheckStop(i, own, path.way().ruler().point_count); !ok) return ok;
    const size_t before = stops.size();
    by_marker ? AddStopsAtMarker(path, stop.marker(), stop.wait_ms(), stops) : stops.push_back(own);
    if (stops.size() == before) {
      return InvalidArgument("stops[{}].marker: the {} has no marker {}", i, path.kind(),
                             Quoted(stop.marker()));
    }
    if (stops.size() > kMostStops)
      return InvalidArgument("stops: must come to at most {} places", kMostStops);
  }
  return {};
}

Result<MoverSpec> ToSpec(const v1::Asset& asset, const PathAsset& path, const PartFinder& parts) {
  const v1::Mover& message = asset.mover();
  MoverSpec spec = TimingOf(message);
  const auto range = ReadRange(path, message);
  if (!range) return Forward(range);
  spec.from_distance = range->from;
  spec.to_distance = range->to;
  if (auto ok = ReadStops(message, path, spec.stops); !ok) return Forward(ok);
  spec.markers = MarkerPlaces(path);
  if (!message.has_progress()) return spec;
  const auto track =
      CompiledPart(asset.name(), {"progress", &message.progress(), v1::Asset::kTrack}, parts);
  if (!track) return Forward(track);
  if ((*track)->dimensions() != 1) {
    return InvalidArgument("progress: {} must have 1 value, got {}", Quoted(message.progress()),
                           (*track)->dimensions());
  }
  spec.progress = {*track, &static_cast<const TrackAsset<double>&>(**track).track()};
  // It looks through all of its track.
  internal::Spend(spec.progress->size());
  return spec;
}

Result<PathPtr> PathOf(const v1::Asset& asset, const PartFinder& parts) {
  const v1::Mover& spec = asset.mover();
  if (!spec.has_route()) {
    return CompiledPart(asset.name(), {"spline", &spec.spline(), v1::Asset::kSpline}, parts)
        .map(AsPath);
  }
  if (!spec.spline().empty()) return InvalidArgument("spline: cannot go with route");
  auto route = CompileRoute(spec.route(), asset.name(), parts);
  if (route) return route;
  return Fail(route.error().code, "route.{}", route.error().message);
}

Result<AssetPtr> CompileCarriage(const v1::Asset& asset, const PartFinder& parts) {
  using v1::Mover;
  const Mover& spec = asset.mover();
  Mover others;
  CopyFields(spec, others, [](int field) {
    return field != Mover::kFollowsFieldNumber && field != Mover::kSideOffsetFieldNumber &&
           field != Mover::kExitSpeedFieldNumber;
  });
  if (others.ByteSizeLong() > 0) {
    return InvalidArgument(
        "follows: goes only with side_offset and exit_speed, since a carriage has its leader's "
        "spline, clock and timing");
  }
  auto leader = CompiledPart(asset.name(),
                             {"follows.mover", &spec.follows().mover(), v1::Asset::kMover}, parts);
  if (!leader) return leader;
  return static_cast<const AnyMover&>(**leader).Carriage(
      {spec.follows().behind(), spec.side_offset(), spec.exit_speed()});
}

// What a mover's compile keeps between slices.
struct MoverWork {
  internal::CornerCache::Search corners;
  internal::DrivePlan drive;
};

// Null if it has paused.
Result<MoverPtr> BuildMover(const PathPtr& path, const MoverSpec& spec, bool waits_to_play,
                            MoverWork& work, internal::Stages& stages) {
  return WithPointType(path->dimensions(), [&]<typename T>(T) -> Result<MoverPtr> {
    const auto& way = static_cast<const SplineAsset<T>&>(*path).path();
    if constexpr (kDimensions<T> == 2 || kDimensions<T> == 3) {
      if (spec.side_offset != 0) internal::Parts::Corners(*way).Find(*way, work.corners, stages);
    }
    if (stages.paused()) return nullptr;
    auto mover = internal::Parts::Create<Mover<T>>(way, spec, work.drive, stages);
    if (!mover) return Forward(mover);
    std::optional<Mover<T>>& made = *mover;
    if (!made) return nullptr;
    return std::make_shared<MoverAsset<T>>(std::move(*made), path, waits_to_play);
  });
}

// A side offset needs the corners of the whole path, and a drive its bends. Nothing else grows with
// the path.
class MoverBuilder final : public AssetBuilder {
 public:
  Result<AssetPtr> Build(const v1::Asset& asset, const PartFinder& parts,
                         internal::Stages& stages) override {
    const v1::Mover& message = asset.mover();
    if (message.has_follows()) return stages.Once(2'000) ? CompileCarriage(asset, parts) : nullptr;
    if (stages.Once(1'000 * int64_t{message.route().legs_size()})) {
      auto path = PathOf(asset, parts);
      if (!path) return Forward(path);
      path_ = std::move(*path);
      auto spec = ToSpec(asset, *path_, parts);
      if (!spec) return Forward(spec);
      spec_ = std::move(*spec);
    }
    if (stages.paused()) return nullptr;
    return BuildMover(path_, spec_, message.wait_to_play(), work_, stages);
  }

 private:
  PathPtr path_;
  MoverSpec spec_;
  MoverWork work_;
};

}  // namespace

Result<MoverPtr> MoverOn(const PathPtr& path, MoverSpec spec) {
  spec.markers = MarkerPlaces(*path);
  MoverWork work;
  internal::Stages all;
  return BuildMover(path, spec, /*waits_to_play=*/false, work, all);
}

constinit const AssetKind kMoverKind{
    .field = v1::Asset::kMover,
    .name = "mover",
    .compile = BuildAtOnce,
    .size =
        [](const v1::Asset& spec) {
          const v1::Mover& mover = spec.mover();
          const int legs = mover.route().legs_size();
          return AssetSize{
              .points = std::max({mover.stops_size(), legs, mover.route().markers_size()}),
              .items = mover.stops_size() + legs};
        },
    .clock = [](const v1::Asset& spec) -> const std::string& { return spec.mover().clock(); },
    .parts =
        [](const v1::Asset& spec) {
          const v1::Mover& mover = spec.mover();
          std::vector<Mention> mentions = {{"mover.spline", &mover.spline(), v1::Asset::kSpline}};
          if (mover.has_progress())
            mentions.push_back({"mover.progress", &mover.progress(), v1::Asset::kTrack});
          if (mover.has_follows())
            mentions.push_back(
                {"mover.follows.mover", &mover.follows().mover(), v1::Asset::kMover});
          AddLegMentions(mover.route(), "mover.route", mentions);
          return mentions;
        },
    .builder = [](const v1::Asset&) -> Result<AssetBuilderPtr> {
      return std::make_unique<MoverBuilder>();
    },
    .pacer = [](const v1::Asset& spec) -> const std::string& {
      return spec.mover().follows().mover();
    }};

}  // namespace curvecast
