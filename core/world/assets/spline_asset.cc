#include "curvecast/core/world/assets/spline_asset.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using v1::Axis;
using v1::Samples;

ColumnSet ColumnsOf(int dimensions, bool roll, bool widths) {
  ColumnSet set = {Samples::VALUE,   Samples::U,         Samples::DISTANCE,
                   Samples::TANGENT, Samples::DIRECTION, Samples::CURVATURE};
  if (dimensions == 2) set.Add(Samples::HEADING);
  if (dimensions == 3) {
    set.Add(Samples::UP);
    set.Add(Samples::ORIENTATION);
    if (roll) set.Add(Samples::ROLL);
  }
  if (widths && (dimensions == 2 || dimensions == 3)) {
    set.Add(Samples::WIDTH_LEFT);
    set.Add(Samples::WIDTH_RIGHT);
  }
  return set;
}

Result<> CheckMarkers(const v1::Spline& spec) {
  for (int i = 0; i < spec.markers_size(); ++i) {
    const v1::PathMarker& marker = spec.markers(i);
    if (auto ok = CheckMarkerName(i, marker.name()); !ok) return ok;
    if (marker.place_case() == v1::PathMarker::PLACE_NOT_SET) {
      return InvalidArgument("markers[{}]: needs a distance or a point, got neither", i);
    }
    if (!std::isfinite(marker.distance()) || marker.distance() < 0) {
      return InvalidArgument("markers[{}].distance: must be finite and 0 or more, got {}", i,
                             marker.distance());
    }
    if (marker.point() >= static_cast<uint32_t>(spec.points_size())) {
      return InvalidArgument("markers[{}].point: must be a point's index, from 0 to {}, got {}", i,
                             spec.points_size() - 1, marker.point());
    }
  }
  return {};
}

template <BuiltInPoint T>
Result<> FillSpec(const v1::Spline& message, SplineSpec<T>& spec, internal::Stages& stages) {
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
    const auto position = ToPoint<T>(point.position());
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
  return {};
}

void FillDetails(const v1::Spline& message, PathDetails& details, internal::Stages& stages) {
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
  }
}

}  // namespace

template <BuiltInPoint T>
ColumnSet SplineAsset<T>::columns() const {
  return ColumnsOf(kDimensions<T>, /*roll=*/true, /*widths=*/true);
}

template <BuiltInPoint T>
ColumnSet SplineAsset<T>::usual_columns() const {
  return ColumnsOf(kDimensions<T>, path_->has_roll(), path_->has_widths());
}

template <BuiltInPoint T>
std::optional<Extent> SplineAsset<T>::ExtentOn(Axis::Kind axis) const {
  if (axis == Axis::U) return Extent{0, static_cast<double>(spline_.segment_count())};
  if (axis == Axis::DISTANCE) return Extent{0, spline_.length()};
  if (axis == Axis::U_FRACTION || axis == Axis::DISTANCE_FRACTION) return Extent{0, 1};
  return std::nullopt;
}

template <BuiltInPoint T>
double SplineAsset<T>::Locate(Axis::Kind axis, double coordinate) const {
  if (axis == Axis::U) return spline_.NormalizeU(coordinate);
  if (axis == Axis::DISTANCE) return spline_.NormalizeDistance(coordinate);
  // A fraction is brought into range first, so that scaling it cannot overflow.
  double fraction = std::clamp(coordinate, 0.0, 1.0);
  if (spline_.closed() && fraction != coordinate) fraction = coordinate - std::floor(coordinate);
  return fraction * (CountsU(axis) ? spline_.segment_count() : spline_.length());
}

template <BuiltInPoint T>
void SplineAsset<T>::Sample(const Sampling& sampling, std::span<const double> at,
                            Samples& out) const {
  const ColumnSet wanted = sampling.columns;
  if (wanted == ColumnSet{Samples::VALUE} && sampling.axis == Axis::DISTANCE) {
    return spline_.AtDistance(at, Allocate<T>(*out.mutable_value(), at.size()));
  }

  // The columns `u` and `distance` serve as working space, and are emptied if not wanted.
  const auto locate = [&](double coordinate) { return Locate(sampling.axis, coordinate); };
  const size_t value_count = wanted.Has(Samples::VALUE) ? at.size() : 0;
  const std::span<T> values = Allocate<T>(*out.mutable_value(), value_count);
  if (CountsU(sampling.axis)) {
    Fill(*out.mutable_u(), at, locate);
    if (!values.empty()) spline_.At(Entries(out.u()), values);
    if (wanted.Has(Samples::DISTANCE)) {
      Fill(*out.mutable_distance(), Entries(out.u()),
           [&](double u) { return spline_.DistanceAt(u); });
    }
  } else {
    Fill(*out.mutable_distance(), at, locate);
    if (!values.empty()) spline_.AtDistance(Entries(out.distance()), values);
    spline_.UAt(Entries(out.distance()), Allocate<double>(*out.mutable_u(), at.size()));
  }

  FillFromU(wanted, Entries(out.u()), out);
  if (!wanted.Has(Samples::U)) out.clear_u();
  if (!wanted.Has(Samples::DISTANCE)) out.clear_distance();
}

template <BuiltInPoint T>
void SplineAsset<T>::FillFromU(ColumnSet wanted, std::span<const double> us, Samples& out) const {
  const Path<T>& path = *path_;
  const auto fill = [&](Column column, google::protobuf::RepeatedField<double>* field, auto entry) {
    if (wanted.Has(column)) Fill(*field, us, entry);
  };
  fill(Samples::TANGENT, out.mutable_tangent(), [&](double u) { return spline_.Tangent(u); });
  fill(Samples::DIRECTION, out.mutable_direction(), [&](double u) { return spline_.Direction(u); });
  if constexpr (kDimensions<T> == 2) {
    fill(Samples::HEADING, out.mutable_heading(), [&](double u) { return spline_.Heading(u); });
  }
  fill(Samples::UP, out.mutable_up(), [&](double u) { return path.Up(u); });
  fill(Samples::ORIENTATION, out.mutable_orientation(),
       [&](double u) { return path.Orientation(u); });
  fill(Samples::CURVATURE, out.mutable_curvature(), [&](double u) { return path.Curvature(u); });
  fill(Samples::ROLL, out.mutable_roll(), [&](double u) { return path.Roll(u); });
  fill(Samples::WIDTH_LEFT, out.mutable_width_left(), [&](double u) { return path.WidthLeft(u); });
  fill(Samples::WIDTH_RIGHT, out.mutable_width_right(),
       [&](double u) { return path.WidthRight(u); });
}

template <BuiltInPoint T>
void SplineAsset<T>::SampleEvenly(const Sampling& sampling, const EvenPiece& piece,
                                  Samples& out) const {
  if (sampling.columns != ColumnSet{Samples::VALUE} || sampling.axis != Axis::DISTANCE) {
    return CompiledAsset::SampleEvenly(sampling, piece, out);
  }
  spline_.BakeEven(piece.extent.from, piece.extent.to, piece.total, piece.first,
                   Allocate<T>(*out.mutable_value(), piece.size));
}

template <BuiltInPoint T>
double SplineAsset<T>::Travelled(Axis::Kind axis, double coordinate) const {
  const double located = Locate(axis, coordinate);
  const double distance = CountsU(axis) ? spline_.DistanceAt(located) : located;
  if (!spline_.closed() || spline_.length() == 0) return distance;
  const double lap = CountsU(axis) ? spline_.segment_count() : spline_.length();
  const double laps = std::round(coordinate / ExtentOn(axis)->to - located / lap);
  return laps * spline_.length() + distance;
}

template <BuiltInPoint T>
void SplineAsset<T>::Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const {
  const Axis::Kind axis = request.axis() == Axis::NATURAL ? natural_axis() : request.axis();
  const double from = request.has_from() ? Travelled(axis, request.from()) : 0;
  const double to = request.has_to() ? Travelled(axis, request.to()) : spline_.length();
  const bool through_seam = spline_.closed() && to < from;
  out.set_length(through_seam ? spline_.NormalizeDistance(to - from) : std::abs(to - from));
  out.set_length_error(spline_.length_error());
  out.set_closed(spline_.closed());
  out.set_point_count(static_cast<uint32_t>(path_->point_count()));
  out.set_segment_count(spline_.segment_count());
  const auto box = spline_.Bounds();
  SetBounds(box.min, box.max, out);
  for (int i = 0; request.segment_lengths() && i < spline_.segment_count(); ++i) {
    out.add_segment_lengths(spline_.SegmentLength(i));
  }
}

template <BuiltInPoint T>
Result<NearestSample<T>> SplineAsset<T>::Nearest(const T& point,
                                                 std::optional<DistanceWindow> window) const {
  for (int axis = 0; axis < kDimensions<T>; ++axis) {
    const double number = Component(point, axis);
    if (!std::isfinite(number)) return InvalidArgument("must be finite, got {}", number);
  }
  const NearestPlace<T> place = nearest_.Find(point, window);
  // Adding zero turns -0 into 0.
  const double side_offset = Dot(point - place.position, path_->Left(place.u)) + 0.0;
  if (!std::isfinite(place.gap) || !std::isfinite(side_offset)) {
    return InvalidArgument("is so far from the spline that the gap overflows");
  }
  return NearestSample<T>{place, side_offset};
}

template class SplineAsset<double>;
template class SplineAsset<Vec2>;
template class SplineAsset<Vec3>;
template class SplineAsset<Vec4>;

PathDetails ToDetails(const v1::Spline& message) {
  PathDetails details;
  internal::Stages all;
  FillDetails(message, details, all);
  return details;
}

namespace {

template <BuiltInPoint T>
class SplineBuilder final : public AssetBuilder {
 public:
  Result<AssetPtr> Build(const v1::Asset& spec, const PartFinder& /*parts*/,
                         internal::Stages& stages) override {
    if (auto ok = FillSpec(spec.spline(), curve_, stages); !ok) return Forward(ok);
    FillDetails(spec.spline(), details_, stages);
    if (stages.paused()) return nullptr;
    if (auto ok = internal::Parts::Build(*path_, curve_, details_, stages); !ok) return Forward(ok);
    if (stages.paused()) return nullptr;
    internal::Parts::Build(nearest_, path_->spline(), stages);
    if (!stages.Once(15 * std::ssize(curve_.points))) return nullptr;
    return std::make_shared<SplineAsset<T>>(std::move(path_), std::move(nearest_), curve_.points);
  }

 private:
  SplineSpec<T> curve_;
  PathDetails details_;
  std::shared_ptr<Path<T>> path_ = std::make_shared<Path<T>>(internal::Parts::Unbuilt<Path<T>>());
  NearestIndex<T> nearest_ = internal::Parts::Unbuilt<NearestIndex<T>>();
};

Result<AssetBuilderPtr> MakeSplineBuilder(const v1::Asset& asset) {
  const v1::Spline& spec = asset.spline();
  if (spec.points().empty()) return InvalidArgument("points: must not be empty");
  if (auto valid = CheckMarkers(spec); !valid) return Forward(valid);
  const auto make = []<typename T>(T) -> Result<AssetBuilderPtr> {
    return std::make_unique<SplineBuilder<T>>();
  };
  return WithPointTypeOf(spec.points(0).position(), "points[0].position", make);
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
    .builder = MakeSplineBuilder};

}  // namespace curvecast
