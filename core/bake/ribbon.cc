#include "curvecast/core/bake/ribbon.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvecast/core/bake/internal/ribbon_edges.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/math/even_step.h"

namespace curvecast {
namespace {

using internal::Rib;

// Up to this size, an area does not overflow.
constexpr double kLargest = 1e100;
// Beyond this, a double holds no fraction of a repeat.
constexpr double kMostRepeats = 1e15;
// The cosine of 10 degrees. A gentler turn costs an edge under 2% of its width without a mitre.
constexpr double kCornerCosine = 0.9848;
// In widths, as in SVG.
constexpr double kMitreLimit = 4;

Vec3 InSpace(const Vec2& point) { return {point[0], point[1], 0}; }
Vec3 InSpace(const Vec3& point) { return point; }

// `vector` is a sum of unit vectors. If they cancel, what remains of it is rounding.
Vec3 UnitOr(const Vec3& vector, const Vec3& otherwise) {
  const double length = Length(vector);
  return length > 1e-9 ? vector / length : otherwise;
}

Vec3 DirectionBetween(const Rib& from, const Rib& to) {
  const Vec3 chord = to.centre - from.centre;
  const double length = Length(chord);
  return length > 0 ? chord / length : Vec3{};
}

// Turns `rib` to face the unit vector `forward`, keeping as near to `up` as it can.
void Face(const Vec3& forward, const Vec3& up, Rib& rib) {
  const Vec3 left = UnitOr(Cross(up, forward), Vec3{});
  if (left == Vec3{}) return;
  rib.left = left;
  rib.up = UnitOr(Cross(forward, left), up);
}

// The place of a cross-section. On a corner, `incoming_u` is the end of the segment before it.
struct Station {
  double distance;
  double u;
  std::optional<double> incoming_u;
  double turn_cosine = 1;
};

// The start, which may be a corner of a closed path, then the other corners, then the end.
template <typename T>
std::vector<Station> Landmarks(const Spline<T>& spline, const RibbonOptions& options) {
  std::vector<int> moving;
  for (int i = 0; options.smoothing == 0 && i < spline.segment_count(); ++i) {
    if (spline.SegmentLength(i) > 0) moving.push_back(i);
  }
  std::vector<Station> landmarks = {{0, 0, std::nullopt}};
  for (size_t i = spline.closed() ? 0 : 1; i < moving.size(); ++i) {
    const double u = moving[i];
    const double incoming_u = std::nextafter((i == 0 ? moving.back() : moving[i - 1]) + 1.0, 0.0);
    const double cosine = Dot(spline.Direction(incoming_u), spline.Direction(u));
    if (cosine >= kCornerCosine) continue;
    const Station corner = {spline.DistanceAt(u), u, incoming_u, cosine};
    if (i == 0) landmarks[0] = corner;
    if (corner.distance > landmarks.back().distance && corner.distance < spline.length()) {
      landmarks.push_back(corner);
    }
  }
  landmarks.push_back({spline.length(), static_cast<double>(spline.segment_count()), std::nullopt});
  return landmarks;
}

// Into how many parts `spacing` cuts the way from landmark i - 1 to i.
template <typename T>
double PartsBefore(const Spline<T>& spline, const std::vector<Station>& landmarks, size_t i,
                   double spacing) {
  // A loop needs three sides. The slack keeps a length's rounding from adding a part.
  const double longest = spline.closed() ? std::min(spacing, spline.length() / 3) : spacing;
  const double length = landmarks[i].distance - landmarks[i - 1].distance;
  return std::max(1.0, std::ceil(length / longest * (1 - 1e-12)));
}

template <typename T>
Result<double> CountSections(const Spline<T>& spline, const RibbonOptions& options) {
  if (const auto* const by_count = std::get_if<RibbonOptions::Count>(&options.density)) {
    if (by_count->count >= 2) return static_cast<double>(by_count->count);
    return InvalidArgument("count: must be 2 or more, got {}", by_count->count);
  }
  const double spacing = std::get<RibbonOptions::Spacing>(options.density).spacing;
  if (!std::isfinite(spacing) || spacing <= 0) {
    return InvalidArgument("spacing: must be finite and positive, got {}", spacing);
  }
  const std::vector<Station> landmarks = Landmarks(spline, options);
  double count = 1;
  for (size_t i = 1; i < landmarks.size(); ++i) count += PartsBefore(spline, landmarks, i, spacing);
  return count;
}

template <typename T>
std::vector<Station> PlaceStations(const Spline<T>& spline, const RibbonOptions& options) {
  const std::vector<Station> landmarks = Landmarks(spline, options);
  std::vector<Station> stations = {landmarks.front()};
  const auto go_to = [&](const Station& landmark, uint64_t parts) {
    const double from = stations.back().distance;
    for (uint64_t i = 1; i < parts; ++i) {
      const double distance = EvenStep(from, landmark.distance, parts + 1, i);
      stations.push_back({distance, spline.UAt(distance), std::nullopt});
    }
    stations.push_back(landmark);
  };
  if (const auto* const by_spacing = std::get_if<RibbonOptions::Spacing>(&options.density)) {
    for (size_t i = 1; i < landmarks.size(); ++i) {
      go_to(landmarks[i],
            static_cast<uint64_t>(PartsBefore(spline, landmarks, i, by_spacing->spacing)));
    }
    return stations;
  }
  const uint64_t parts = std::get<RibbonOptions::Count>(options.density).count - 1;
  go_to(landmarks.back(), parts);
  for (const Station& corner : landmarks) {
    const double place = corner.distance / spline.length() * static_cast<double>(parts);
    const auto nearest = static_cast<uint64_t>(std::round(place));
    if (nearest == 0 || nearest >= parts) continue;
    if (corner.turn_cosine < stations[nearest].turn_cosine) stations[nearest] = corner;
  }
  return stations;
}

template <typename T>
Rib RibAt(const Path<T>& path, const RibbonOptions& options, const Station& station) {
  const double u = station.u;
  Rib rib = {InSpace(path.spline().At(u)),
             InSpace(path.Left(u)),
             path.Up(u),
             {options.width_left ? *options.width_left : path.WidthLeft(u),
              options.width_right ? *options.width_right : path.WidthRight(u)}};
  if (!station.incoming_u) return rib;
  // A path that doubles back counts as turning left.
  const Vec3 mitre = UnitOr(InSpace(path.Left(*station.incoming_u)) + rib.left, rib.Forward());
  const double shortening = std::max(Dot(mitre, rib.left), 1 / kMitreLimit);
  const Vec3 up = UnitOr(path.Up(*station.incoming_u) + rib.up, rib.up);
  Face(UnitOr(Cross(mitre, up), rib.Forward()), up, rib);
  for (double& reach : rib.reach) reach /= shortening;
  return rib;
}

// Averages all but `left`. Towards an open end the window shrinks on both sides, so that the end
// stays where it is.
std::vector<Rib> Averaged(const std::vector<Rib>& ribs, int64_t radius, bool closed) {
  const auto count = static_cast<int64_t>(ribs.size());
  // Relative to the first rib, so that a constant stays exact and a far origin costs no digits.
  const Rib& base = ribs.front();
  Rib sum{};
  const auto add = [&](int64_t i, double sign) {
    const Rib& rib = ribs[(i + count) % count];
    sum.centre = sum.centre + (rib.centre - base.centre) * sign;
    sum.up = sum.up + rib.up * sign;
    for (const int side : {0, 1}) sum.reach[side] += (rib.reach[side] - base.reach[side]) * sign;
  };
  std::vector<Rib> averaged = ribs;
  int64_t begin = closed ? -radius : 0;
  int64_t end = begin;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t each_side = closed ? radius : std::min({radius, i, count - 1 - i});
    for (; end <= i + each_side; ++end) add(end, 1);
    for (; begin < i - each_side; ++begin) add(begin, -1);
    if (each_side == 0) continue;
    const auto size = static_cast<double>(end - begin);
    Rib& rib = averaged[i];
    rib.centre = base.centre + sum.centre / size;
    rib.up = UnitOr(sum.up, rib.up);
    for (const int side : {0, 1}) {
      rib.reach[side] = std::max(0.0, base.reach[side] + sum.reach[side] / size);
    }
  }
  return averaged;
}

// Turns ribs to halve the angle between the chords to their neighbours: all of them, or only those
// that face away from a chord because the path turns round between two ribs.
void FaceAlongChords(std::vector<Rib>& ribs, bool closed, bool all) {
  const size_t count = ribs.size();
  for (size_t i = 0; i < count; ++i) {
    Rib& rib = ribs[i];
    const bool first = !closed && i == 0;
    const bool last = !closed && i + 1 == count;
    const Vec3 in = first ? Vec3{} : DirectionBetween(ribs[(i + count - 1) % count], rib);
    const Vec3 out = last ? Vec3{} : DirectionBetween(rib, ribs[(i + 1) % count]);
    const bool astray = Dot(rib.Forward(), in) < 0 || Dot(rib.Forward(), out) < 0;
    if (astray || (all && !first && !last)) {
      Face(UnitOr(in + out, UnitOr(Cross(rib.up, in), rib.Forward())), rib.up, rib);
    }
  }
}

template <typename T>
Result<> CheckWidths(const Path<T>& path, const RibbonOptions& options) {
  for (const bool left : {true, false}) {
    const char* const field = left ? "width_left" : "width_right";
    const std::optional<double>& given = left ? options.width_left : options.width_right;
    if (!given && !path.has_widths()) {
      return InvalidArgument("{}: is required, since the spline's points have no widths", field);
    }
    double width = given.value_or(0);
    for (size_t i = 0; !given && i < path.point_count(); ++i) {
      const double u = path.UOfPoint(i);
      width = std::max(width, left ? path.WidthLeft(u) : path.WidthRight(u));
    }
    if (width >= 0 && width <= kLargest) continue;
    return InvalidArgument("{}: must be from 0 to {}, got {}", field, kLargest, width);
  }
  return {};
}

// The `v` of the last cross-section.
double Repeats(double length, double texture_length, bool closed) {
  const double repeats = texture_length > 0 ? std::min(length / texture_length, kMostRepeats) : 1;
  return closed ? std::max(1.0, std::round(repeats)) : repeats;
}

}  // namespace

template <BuiltInPoint T>
Result<> CheckRibbon(const Path<T>& path, const RibbonOptions& options) {
  const Spline<T>& spline = path.spline();
  if (spline.length() == 0 || spline.length() > kLargest) {
    return InvalidArgument("target: the spline's length must be above 0 and at most {}, got {}",
                           kLargest, spline.length());
  }
  if (auto widths = CheckWidths(path, options); !widths) return widths;
  if (options.texture_length) {
    const double length = *options.texture_length;
    if (!std::isfinite(length) || length <= 0) {
      return InvalidArgument("texture_length: must be finite and positive, got {}", length);
    }
  }
  const Result<double> count = CountSections(spline, options);
  if (!count) return Forward(count);
  if (*count > static_cast<double>(options.max_sections)) {
    const bool by_count = std::holds_alternative<RibbonOptions::Count>(options.density);
    return Fail(ErrorCode::kResourceExhausted,
                "{}: a ribbon has at most {} cross-sections, and this one would have {:.15g}",
                by_count ? "count" : "spacing", options.max_sections, *count);
  }
  // A window as long as the loop would shrink it to a point.
  const double most_smoothing = std::max(0.0, std::floor((*count - 3) / 2));
  if (spline.closed() && options.smoothing > most_smoothing) {
    return InvalidArgument(
        "smoothing: must be at most {:.15g} on a loop of {:.15g} cross-sections, got {}",
        most_smoothing, *count, options.smoothing);
  }
  return {};
}

template <BuiltInPoint T>
Result<std::vector<RibbonSection>> BakeRibbon(const Path<T>& path, const RibbonOptions& options,
                                              const std::stop_token& stop) {
  if (auto checked = CheckRibbon(path, options); !checked) return Forward(checked);
  const bool closed = path.spline().closed();
  const double length = path.spline().length();
  // Beside the ribs there are smoothed ones, and later the edges and the sections.
  const auto count = static_cast<size_t>(*CountSections(path.spline(), options));
  internal::Hold(count * (sizeof(Station) + sizeof(Rib) +
                          std::max(sizeof(Rib), 4 * sizeof(Vec3) + sizeof(RibbonSection))));
  const std::vector<Station> stations = PlaceStations(path.spline(), options);

  std::vector<Rib> ribs(stations.size() - (closed ? 1 : 0));
  double width_sum = 0;
  for (size_t i = 0; i < ribs.size(); ++i) {
    if (stop.stop_requested()) return Stopped();
    internal::Spend(5);
    const double u = stations[i].u;
    ribs[i] = RibAt(path, options, stations[i]);
    width_sum += options.width_left.value_or(path.WidthLeft(u)) +
                 options.width_right.value_or(path.WidthRight(u));
  }
  if (options.smoothing > 0) ribs = Averaged(ribs, options.smoothing, closed);
  FaceAlongChords(ribs, closed, /*all=*/options.smoothing > 0);
  const auto [left, right] = internal::UnfoldedEdges(ribs, closed, stop);
  if (stop.stop_requested()) return Stopped();

  const double mean_width = width_sum / static_cast<double>(ribs.size());
  const double repeats = Repeats(length, options.texture_length.value_or(mean_width), closed);
  std::vector<RibbonSection> sections(stations.size());
  for (size_t i = 0; i < sections.size(); ++i) {
    const size_t rib = i % ribs.size();
    const double distance = stations[i].distance;
    const Vec3 normal = kDimensions<T> == 2 ? Vec3{0, 0, 1} : ribs[rib].up;
    sections[i] = {left[rib], right[rib], normal, distance, distance / length * repeats};
  }
  return sections;
}

template Result<> CheckRibbon(const Path<Vec2>&, const RibbonOptions&);
template Result<> CheckRibbon(const Path<Vec3>&, const RibbonOptions&);
template Result<std::vector<RibbonSection>> BakeRibbon(const Path<Vec2>&, const RibbonOptions&,
                                                       const std::stop_token&);
template Result<std::vector<RibbonSection>> BakeRibbon(const Path<Vec3>&, const RibbonOptions&,
                                                       const std::stop_token&);

}  // namespace curvecast
