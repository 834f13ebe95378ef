#include "curvecast/core/world/assets/route_builder.h"

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/motion/internal/path_range.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/spline_asset.h"

namespace curvecast {

// Makes one route.
class RouteBuilder {
 public:
  RouteBuilder(std::span<const AssetLeg> legs, bool closed) : legs_(legs), closed_(closed) {}

  Result<PathPtr> Build(const google::protobuf::RepeatedPtrField<v1::PathMarker>& own_markers) {
    if (legs_.empty()) return InvalidArgument("legs: must not be empty");
    const int dimensions = legs_[0].path->dimensions();
    for (size_t i = 1; i < legs_.size(); ++i) {
      if (legs_[i].path->dimensions() == dimensions) continue;
      return InvalidArgument("legs[{}].spline: must have {} dimensions, as the first has, got {}",
                             i, dimensions, legs_[i].path->dimensions());
    }
    const auto joined = WithPointType(dimensions, [&]<typename T>(T) { return Join<T>(); });
    if (!joined) return Forward(joined);
    if (route_->channels().size() > kMaxChannels)
      return InvalidArgument("legs: must have at most {} channels in all", kMaxChannels);
    route_->splines_ = std::move(splines_);
    for (size_t i = 0; i < legs_.size(); ++i) {
      if (auto ok = AddMarkersOf(i); !ok) return Forward(ok);
    }
    const internal::Ruler& ruler = route_->way().ruler();
    if (auto ok = CheckMarkers(own_markers, ruler.point_count); !ok) return Forward(ok);
    AddMarkers(own_markers, ruler, route_->markers_);
    return route_;
  }

 private:
  template <BuiltInPoint T>
  Result<> Join() {
    const auto typed = [](const PathPtr& path) -> const SplineAsset<T>& {
      return static_cast<const SplineAsset<T>&>(*path);
    };
    std::vector<PathLeg<T>> legs;
    legs.reserve(legs_.size());
    for (const AssetLeg& leg : legs_)
      legs.push_back({typed(leg.path).path(), leg.range.from, leg.range.to, leg.reverse});
    auto joined = Path<T>::Join(legs, closed_);
    if (!joined) return Forward(joined);
    auto path = std::make_shared<const Path<T>>(std::move(*joined));
    const auto ways = FindSplines(internal::Parts::Route(path->spline())->legs);
    std::vector<std::shared_ptr<const NearestIndex<T>>> indices;
    indices.reserve(splines_.size());
    for (const PathPtr& spline : splines_) indices.push_back(typed(spline).nearest_index());
    auto nearest = internal::Parts::Unbuilt<NearestIndex<T>>();
    internal::Parts::Build(nearest, path->spline(), std::move(indices));
    route_ = std::make_shared<SplineAsset<T>>(std::move(path), std::move(nearest), ways);
    return {};
  }

  std::vector<const internal::Way*> FindSplines(const internal::LegTable& table) {
    leg_starts_ = table.leg_starts();
    internal::Spend(2 * table.stretches().size());
    std::vector<const internal::Way*> ways;
    for (const internal::LegTable::Stretch& stretch : table.stretches()) {
      const PathPtr& named = legs_[stretch.leg].path;
      splines_.push_back(stretch.inner < 0 ? named : named->splines_[stretch.inner]);
      ways.push_back(&splines_.back()->way());
    }
    return ways;
  }

  Result<> AddMarkersOf(size_t index) {
    constexpr size_t kMostMarkers = 1'000'000;
    const AssetLeg& leg = legs_[index];
    const internal::Way& way = leg.path->way();
    const auto range = *internal::RangeOn(way.length(), way.closed(), leg.range.from, leg.range.to);
    const double slack = 1e-9 * way.length();
    const double start = leg_starts_[index];
    const double end = leg_starts_[index + 1];
    const int laps = way.closed() && way.length() > 0 ? 1 : 0;
    // How far along the leg each is, and its index.
    std::vector<std::pair<double, size_t>> found;
    const std::span<const PathMark> markers = leg.path->markers();
    internal::Spend(markers.size() / 4);
    for (size_t i = 0; i < markers.size(); ++i) {
      for (int lap = -laps; lap <= laps; ++lap) {
        const double along = markers[i].distance + lap * way.length() - range.from;
        if (along < -slack || along > range.length + slack) continue;
        found.emplace_back(leg.reverse ? range.length - along : along, i);
      }
    }
    internal::Sort(found.begin(), found.end());
    std::vector<PathMark>& marks = route_->markers_;
    if (marks.size() + found.size() > kMostMarkers)
      return InvalidArgument("legs: must pass at most {} markers", kMostMarkers);
    const size_t earlier = marks.size();
    for (const auto& [along, i] : found) {
      const double distance = along <= slack                  ? start
                              : along >= range.length - slack ? end
                                                              : std::min(start + along, end);
      if (IsMarkedAlready(markers[i].name, distance, earlier)) continue;
      internal::Hold(2 * sizeof(PathMark) + markers[i].name.size());
      marks.push_back({markers[i].name, distance});
    }
    return {};
  }

  // Where two legs meet, a name that both have is one marker. The first `earlier` markers are those
  // of the legs before.
  [[nodiscard]] bool IsMarkedAlready(const std::string& name, double distance,
                                     size_t earlier) const {
    const std::vector<PathMark>& marks = route_->markers_;
    for (size_t i = earlier; i > 0 && marks[i - 1].distance == distance; --i) {
      internal::Spend(1);
      if (marks[i - 1].name == name) return true;
    }
    const bool on_seam = closed_ && distance == route_->way().length();
    for (size_t i = 0; on_seam && i < marks.size() && marks[i].distance == 0; ++i) {
      internal::Spend(1);
      if (marks[i].name == name) return true;
    }
    return false;
  }

  std::span<const AssetLeg> legs_;
  bool closed_;
  std::vector<PathPtr> splines_;
  std::span<const double> leg_starts_;
  std::shared_ptr<PathAsset> route_;
};

Result<PathPtr> JoinPaths(std::span<const AssetLeg> legs, bool closed) {
  return RouteBuilder(legs, closed).Build({});
}

Result<PathPtr> CompileRoute(const v1::Route& route, std::string_view owner,
                             const PartFinder& parts) {
  std::vector<AssetLeg> legs;
  for (const v1::Leg& leg : route.legs()) {
    const std::string field = fmt::format("legs[{}].", legs.size());
    const auto part =
        CompiledPart(owner, {field + "spline", &leg.spline(), v1::Asset::kSpline}, parts);
    if (!part) return Forward(part);
    const auto range = ReadRange(*(*part)->as_path(), leg);
    if (!range) return InvalidArgument("{}{}", field, range.error().message);
    legs.push_back({AsPath(*part), *range, leg.reverse()});
  }
  return RouteBuilder(legs, route.closed()).Build(route.markers());
}

void AddLegMentions(const v1::Route& route, const char* field, std::vector<Mention>& mentions) {
  for (int i = 0; i < route.legs_size(); ++i) {
    mentions.push_back(
        {fmt::format("{}.legs[{}].spline", field, i), &route.legs(i).spline(), v1::Asset::kSpline});
  }
}

constinit const AssetKind kRouteKind{
    .field = v1::Asset::kRoute,
    .name = "route",
    .compile = [](const v1::Asset& spec, const PartFinder& parts) -> Result<AssetPtr> {
      return CompileRoute(spec.route(), spec.name(), parts);
    },
    .size =
        [](const v1::Asset& spec) {
          const int legs = spec.route().legs_size();
          return AssetSize{.points = std::max(legs, spec.route().markers_size()), .items = legs};
        },
    .parts =
        [](const v1::Asset& spec) {
          std::vector<Mention> mentions;
          AddLegMentions(spec.route(), "route", mentions);
          return mentions;
        }};

}  // namespace curvecast
