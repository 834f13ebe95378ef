#include "curvecast/core/world/assets/junctions.h"

#include "curvecast/core/internal/prefetch.h"
#include "curvecast/core/world/assets/places.h"

namespace curvecast {
namespace {

bool IsEnd(const v1::Spline& spline, size_t point) {
  return !spline.closed() && (point == 0 || point + 1 == static_cast<size_t>(spline.points_size()));
}

bool PassesThrough(const v1::Spline& spline, size_t point) {
  switch (spline.kind()) {
    case v1::Spline::QUADRATIC:
      return point % 2 == 0;
    case v1::Spline::CUBIC:
      return point % 3 == 0;
    case v1::Spline::BEZIER:
      return point == 0 || IsEnd(spline, point);
    case v1::Spline::BSPLINE:
      return IsEnd(spline, point);
    default:
      return true;
  }
}

}  // namespace

Result<> AddJunctions(const v1::Asset& spline, internal::IndexRange points, const PartFinder& parts,
                      std::vector<Junction>& junctions) {
  const v1::Spline& spec = spline.spline();
  for (const size_t i : points) {
    const v1::SplinePoint& point = spec.points(static_cast<int>(i));
    if (!point.has_on()) continue;
    internal::Spend(10);
    if (!point.position().empty())
      return InvalidArgument("points[{}].position: cannot go with `on`, which gives it", i);
    if (!PassesThrough(spec, i)) {
      return InvalidArgument("points[{}].on: a {} spline does not pass through this point", i,
                             v1::Spline::Kind_Name(spec.kind()));
    }
    const auto host = CompiledPart(
        spline.name(),
        {fmt::format("points[{}].on.spline", i), &point.on().spline(), v1::Asset::kSpline}, parts);
    if (!host) return Forward(host);
    const PathAsset& path = *(*host)->as_path();
    const auto distance = DistanceOfPlace(path, point.on());
    if (!distance) return InvalidArgument("points[{}].on{}", i, distance.error().message);
    PathAsset::Pose pose = path.PoseAt(*distance);
    if (!IsEnd(spec, i) || spec.kind() == v1::Spline::LINEAR || point.on().corner())
      pose = {pose.position};
    junctions.push_back({i, path.dimensions(), pose});
  }
  return {};
}

bool HasSameJunctions(const v1::Asset& spline, const PartFinder& a, const PartFinder& b) {
  const internal::IndexRange all = {0, static_cast<size_t>(spline.spline().points_size())};
  std::vector<Junction> of_a;
  std::vector<Junction> of_b;
  return AddJunctions(spline, all, a, of_a) && AddJunctions(spline, all, b, of_b) && of_a == of_b;
}

std::vector<Mention> JunctionMentions(const v1::Asset& spline) {
  std::vector<Mention> mentions;
  const auto& points = spline.spline().points();
  for (int i = 0; i < points.size(); ++i) {
    // This is the first of several passes that compiling makes over the points.
    if (constexpr int kAhead = 8; internal::kPrefetches && i + 2 * kAhead < points.size()) {
      internal::PrefetchAll(&points[i + 2 * kAhead]);
      __builtin_prefetch(points[i + kAhead].position().data());
    }
    if (!points[i].has_on()) continue;
    mentions.push_back({fmt::format("spline.points[{}].on.spline", i), &points[i].on().spline(),
                        v1::Asset::kSpline});
  }
  return mentions;
}

}  // namespace curvecast
