#include "curvecast/core/world/assets/spline_asset.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/motion/internal/reading.h"
#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

using v1::Axis;
using v1::Samples;

ColumnSet ColumnsOf(int dimensions, bool roll, bool widths, bool channels) {
  ColumnSet set = {Samples::VALUE,   Samples::U,         Samples::DISTANCE,
                   Samples::TANGENT, Samples::DIRECTION, Samples::CURVATURE};
  if (channels) set.Add(Samples::CHANNELS);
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

}  // namespace

template <BuiltInPoint T>
ColumnSet SplineAsset<T>::columns() const {
  return ColumnsOf(kDimensions<T>, /*roll=*/true, /*widths=*/true, /*channels=*/true);
}

template <BuiltInPoint T>
ColumnSet SplineAsset<T>::usual_columns() const {
  return ColumnsOf(kDimensions<T>, path_->has_roll(), path_->has_widths(), !channels().empty());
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
  if (wanted.Has(Samples::CHANNELS)) AppendChannels(this, us, 0, *out.mutable_channels());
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
  const NearestPlace<T> place = nearest_->Find(point, window);
  // Adding zero turns -0 into 0.
  const double side_offset = Dot(point - place.position, path_->Left(place.u)) + 0.0;
  if (!std::isfinite(place.gap) || !std::isfinite(side_offset)) {
    return InvalidArgument("is so far from the spline that the gap overflows");
  }
  const bool counts_laps = window && spline_.closed() && spline_.length() > 0;
  const double laps =
      counts_laps ? std::round((window->around - place.distance) / spline_.length()) : 0;
  const double travelled = place.distance + laps * spline_.length();
  return NearestSample<T>{place, side_offset,
                          std::isfinite(travelled) ? travelled : place.distance};
}

template <BuiltInPoint T>
NearestPlace<Vec4> SplineAsset<T>::NearestTo(const Vec4& point,
                                             std::optional<DistanceWindow> window) const {
  const NearestPlace<T> place = nearest_->Find(Narrow<T>(point), window);
  return {place.u, place.distance, Widen(place.position), place.gap};
}

template <BuiltInPoint T>
PathAsset::Pose SplineAsset<T>::PoseAt(double distance) const {
  const SplinePose<T> pose = spline_.PoseAtDistance(distance);
  const double end = spline_.segment_count();
  Pose sides = {Widen(pose.position), Widen(pose.direction), Widen(pose.direction)};
  if (pose.u == end) {
    if (spline_.closed()) sides.leaving = Widen(spline_.Direction(0));
  } else if (pose.u == std::floor(pose.u) && (pose.u > 0 || spline_.closed())) {
    const Vec4 arriving = Widen(spline_.Direction(pose.u > 0 ? std::nextafter(pose.u, 0.0) : end));
    // A smooth joint has one direction, whatever the rounding on its other side.
    if (Length(arriving - sides.leaving) > 1e-7) sides.arriving = arriving;
  }
  return sides;
}

template class SplineAsset<double>;
template class SplineAsset<Vec2>;
template class SplineAsset<Vec3>;
template class SplineAsset<Vec4>;

}  // namespace curvecast
