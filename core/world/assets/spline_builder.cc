#include "curvecast/core/world/assets/spline_builder.h"

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/junctions.h"
#include "curvecast/core/world/assets/places.h"
#include "curvecast/core/world/assets/spline_asset.h"

namespace curvecast {
namespace {

// At a corner of the other spline, it goes along the side that is more in line with its own next
// point.
template <BuiltInPoint T>
SplineJoin<T> JoinAt(const Junction& junction, const T& next_point) {
  const auto& [position, arriving, leaving] = junction.pose;
  if (leaving == Vec4{}) return {};
  const Vec4 chord = Widen(next_point) - position;
  return {Narrow<T>(std::abs(Dot(chord, arriving)) > std::abs(Dot(chord, leaving)) ? arriving
                                                                                   : leaving)};
}

template <BuiltInPoint T>
Result<> FillSpec(const v1::Spline& message, std::span<const Junction> junctions,
                  SplineSpec<T>& spec, internal::Stages& stages) {
  static_assert(static_cast<int>(SplineKind::kBSpline) == v1::Spline::BSPLINE);
  spec.kind = static_cast<SplineKind>(message.kind());
  spec.closed = message.closed();
  spec.ends = message.ends() == v1::Spline::REPEAT ? SplineEnds::kRepeat : SplineEnds::kMirror;
  if (message.has_alpha()) spec.alpha = message.alpha();
  if (message.has_tangent_scale()) spec.tangent_scale = message.tangent_scale();

  spec.points.reserve(message.points_size());
  if (spec.kind == SplineKind::kHermite) spec.tangents.reserve(message.points_size());
  for (const size_t i : stages.Loop(message.points_size(), 50)) {
    const v1::SplinePoint& point = message.points(static_cast<int>(i));
    Result<T> position;
    if (point.has_on()) {
      const Junction& junction = *std::ranges::lower_bound(junctions, i, {}, &Junction::point);
      if (junction.dimensions != kDimensions<T>) {
        return InvalidArgument("points[{}].on.spline: must have {} dimensions, got {}", i,
                               kDimensions<T>, junction.dimensions);
      }
      position = Narrow<T>(junction.pose.position);
    } else {
      position = ToPoint<T>(point.position());
    }
    if (!position) return Forward(position, fmt::format("points[{}].position", i));
    spec.points.push_back(*position);
    if (spec.kind == SplineKind::kHermite) {
      const auto tangent = ToPoint<T>(point.tangent());
      if (!tangent) return Forward(tangent, fmt::format("points[{}].tangent", i));
      spec.tangents.push_back(*tangent);
    } else if (!point.tangent().empty()) {
      return InvalidArgument("points[{}].tangent: only HERMITE takes tangents, but the kind is {}",
                             i, v1::Spline::Kind_Name(message.kind()));
    }
  }
  if (stages.paused() || spec.closed || spec.points.size() < 2) return {};
  for (const Junction& junction : junctions) {
    if (junction.point == 0) spec.start_join = JoinAt(junction, spec.points[1]);
    if (junction.point + 1 == spec.points.size())
      spec.end_join = JoinAt(junction, spec.points[junction.point - 1]);
  }
  return {};
}

Result<> CheckNewChannel(const std::string& name, const PathDetails& details) {
  if (name.empty() || name.size() > kMaxNameBytes)
    return InvalidArgument("a name must be 1 to {} bytes, got {}", kMaxNameBytes, name.size());
  if (details.channels.size() < kMaxChannels) return {};
  return InvalidArgument("a spline has at most {} channels", kMaxChannels);
}

Result<> FillDetails(const v1::Spline& message, PathDetails& details, internal::Stages& stages) {
  if (message.framing() == v1::Spline::MINIMAL_TWIST) details.framing = Framing::kMinimalTwist;
  if (message.framing() == v1::Spline::NEVER_INVERTED) details.framing = Framing::kNeverInverted;
  for (const size_t i : stages.Loop(message.points_size(), 50)) {
    const auto give = [&](std::vector<std::optional<double>>& values, double value) {
      values.reserve(message.points_size());
      values.resize(i);
      values.emplace_back(value);
    };
    const v1::SplinePoint& point = message.points(static_cast<int>(i));
    if (point.has_roll()) give(details.roll, point.roll());
    if (point.has_width_left()) give(details.width_left, point.width_left());
    if (point.has_width_right()) give(details.width_right, point.width_right());
    for (const auto& [name, value] : point.channels()) {
      auto channel = std::ranges::find(details.channels, name, &ChannelSpec::name);
      if (channel == details.channels.end()) {
        if (auto ok = CheckNewChannel(name, details); !ok)
          return Forward(ok, fmt::format("points[{}].channels", i));
        internal::Hold(size_t{80} * message.points_size());
        channel = details.channels.insert(channel, {name});
      }
      give(channel->values, value);
      stages.Charge(60);
    }
  }
  if (!stages.Once()) return {};
  // A map has no order, and an error must name the same channel everywhere.
  internal::Sort(details.channels.begin(), details.channels.end(),
                 [](const ChannelSpec& a, const ChannelSpec& b) { return a.name < b.name; });
  for (const std::string& name : message.stepped_channels()) {
    const auto channel = std::ranges::find(details.channels, name, &ChannelSpec::name);
    if (channel == details.channels.end())
      return InvalidArgument("stepped_channels: no point has the channel {}", Quoted(name));
    channel->stepped = true;
  }
  return {};
}

}  // namespace

PathDetails ToDetails(const v1::Spline& message) {
  PathDetails details;
  internal::Stages all;
  std::ignore = FillDetails(message, details, all);
  return details;
}

class SplineBuilder final : public AssetBuilder {
 public:
  Result<AssetPtr> Build(const v1::Asset& asset, const PartFinder& parts,
                         internal::Stages& stages) override {
    const v1::Spline& spec = asset.spline();
    if (auto ok = AddJunctions(asset, stages.Loop(spec.points_size(), 10), parts, junctions_); !ok)
      return Forward(ok);
    if (stages.paused()) return nullptr;
    const auto build = [&]<typename T>(T) { return BuildIn<T>(asset, stages); };
    if (spec.points(0).has_on()) return WithPointType(junctions_[0].dimensions, build);
    return WithPointTypeOf(spec.points(0).position(), "points[0].position", build);
  }

 private:
  template <BuiltInPoint T>
  struct Work {
    SplineSpec<T> curve;
    std::shared_ptr<Path<T>> path = std::make_shared<Path<T>>(internal::Parts::Unbuilt<Path<T>>());
    NearestIndex<T> nearest = internal::Parts::Unbuilt<NearestIndex<T>>();
  };

  template <BuiltInPoint T>
  Result<AssetPtr> BuildIn(const v1::Asset& asset, internal::Stages& stages) {
    if (!work_) work_ = std::make_shared<Work<T>>();
    auto& [curve, path, nearest] = *static_cast<Work<T>*>(work_.get());
    const v1::Spline& spec = asset.spline();
    if (auto ok = FillSpec<T>(spec, junctions_, curve, stages); !ok) return Forward(ok);
    if (auto ok = FillDetails(spec, details_, stages); !ok) return Forward(ok);
    if (stages.paused()) return nullptr;
    const bool is_alike =
        earlier && earlier->as_path() != nullptr && earlier->dimensions() == kDimensions<T>;
    const Path<T>* before =
        is_alike ? static_cast<const SplineAsset<T>&>(*earlier).path().get() : nullptr;
    if (auto ok = internal::Parts::Build(*path, curve, details_, stages, before); !ok)
      return Forward(ok);
    if (stages.paused()) return nullptr;
    internal::Parts::Build(nearest, path->spline(), stages);
    if (!stages.Once(15 * std::ssize(curve.points) + 100 * spec.markers_size())) return nullptr;
    auto made = std::make_shared<SplineAsset<T>>(std::move(path), std::move(nearest), asset.name(),
                                                 internal::Fingerprints<T>(curve.points));
    Mark(spec, *made);
    return made;
  }

  void Mark(const v1::Spline& spec, PathAsset& made) const {
    const internal::Ruler& ruler = made.way().ruler();
    AddMarkers(spec.markers(), ruler, made.markers_);
    for (const Junction& junction : junctions_)
      made.junctions_.push_back(ruler.Of({junction.point}));
  }

  std::vector<Junction> junctions_;
  PathDetails details_;
  // A Work of the spline's type of point.
  std::shared_ptr<void> work_;
};

namespace {

Result<AssetBuilderPtr> MakeSplineBuilder(const v1::Asset& asset) {
  const v1::Spline& spec = asset.spline();
  if (spec.points().empty()) return InvalidArgument("points: must not be empty");
  if (auto valid = CheckMarkers(spec.markers(), spec.points_size()); !valid) return Forward(valid);
  return std::make_unique<SplineBuilder>();
}

}  // namespace

constinit const AssetKind kSplineKind{
    .field = v1::Asset::kSpline,
    .name = "spline",
    .compile = BuildAtOnce,
    .size =
        [](const v1::Asset& spec) {
          const int points = spec.spline().points_size();
          return AssetSize{.points = std::max(points, spec.spline().markers_size()),
                           .items = points};
        },
    .parts = JunctionMentions,
    .builder = MakeSplineBuilder};

}  // namespace curvecast
