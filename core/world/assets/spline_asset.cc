#include "curvecast/core/world/assets/spline_asset.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/world/assets/conversions.h"

namespace curvecast {
namespace {

using v1::Axis;
using v1::Samples;

bool CountsU(Axis::Kind axis) { return axis == Axis::U || axis == Axis::U_FRACTION; }

Result<> CheckWidth(const char* field, int index, double width) {
  if (std::isfinite(width) && width >= 0) return {};
  return InvalidArgument("points[{}].{}: must be finite and 0 or more, got {}", index, field,
                         width);
}

template <BuiltInPoint T>
Result<SplineSpec<T>> ToSpec(const v1::Spline& message) {
  static_assert(static_cast<int>(SplineKind::kBSpline) == v1::Spline::BSPLINE);
  SplineSpec<T> spec;
  spec.kind = static_cast<SplineKind>(message.kind());
  spec.closed = message.closed();
  spec.ends = message.ends() == v1::Spline::REPEAT ? SplineEnds::kRepeat : SplineEnds::kMirror;
  if (message.has_alpha()) spec.alpha = message.alpha();
  if (message.has_tangent_scale()) spec.tangent_scale = message.tangent_scale();
  if (!(spec.alpha >= 0 && spec.alpha <= 1)) {
    return InvalidArgument("alpha: must be from 0 to 1, got {}", spec.alpha);
  }
  if (!std::isfinite(spec.tangent_scale)) {
    return InvalidArgument("tangent_scale: must be finite, got {}", spec.tangent_scale);
  }

  spec.points.reserve(message.points_size());
  for (int i = 0; i < message.points_size(); ++i) {
    const v1::SplinePoint& point = message.points(i);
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
    if (auto ok = CheckWidth("width_left", i, point.width_left()); !ok) return Forward(ok);
    if (auto ok = CheckWidth("width_right", i, point.width_right()); !ok) return Forward(ok);
  }
  return spec;
}

}  // namespace

template <BuiltInPoint T>
ColumnSet SplineAsset<T>::columns() const {
  ColumnSet set = {Samples::VALUE, Samples::U, Samples::DISTANCE, Samples::TANGENT,
                   Samples::DIRECTION};
  if (kDimensions<T> == 2) set.Add(Samples::HEADING);
  return set;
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

  const std::span<const double> us = Entries(out.u());
  if (wanted.Has(Samples::TANGENT)) {
    Fill(*out.mutable_tangent(), us, [&](double u) { return spline_.Tangent(u); });
  }
  if (wanted.Has(Samples::DIRECTION)) {
    Fill(*out.mutable_direction(), us, [&](double u) { return spline_.Direction(u); });
  }
  if constexpr (kDimensions<T> == 2) {
    if (wanted.Has(Samples::HEADING)) {
      Fill(*out.mutable_heading(), us, [&](double u) { return spline_.Heading(u); });
    }
  }
  if (!wanted.Has(Samples::U)) out.clear_u();
  if (!wanted.Has(Samples::DISTANCE)) out.clear_distance();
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
  out.set_point_count(point_count_);
  out.set_segment_count(spline_.segment_count());
  const auto box = spline_.Bounds();
  SetBounds(box.min, box.max, out);
  for (int i = 0; request.segment_lengths() && i < spline_.segment_count(); ++i) {
    out.add_segment_lengths(spline_.SegmentLength(i));
  }
}

template class SplineAsset<double>;
template class SplineAsset<Vec2>;
template class SplineAsset<Vec3>;
template class SplineAsset<Vec4>;

Result<AssetPtr> CompileSpline(const v1::Spline& spec) {
  if (spec.points().empty()) return InvalidArgument("points: must not be empty");
  const auto compile = [&]<typename T>(T) -> Result<AssetPtr> {
    auto spline = ToSpec<T>(spec).and_then(&Spline<T>::Create);
    if (!spline) return Forward(spline);
    return std::make_shared<SplineAsset<T>>(std::move(*spline), spec.points_size());
  };
  return WithPointTypeOf(spec.points(0).position(), "points[0].position", compile);
}

}  // namespace curvecast
