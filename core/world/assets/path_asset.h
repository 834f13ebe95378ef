#pragma once

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/motion/internal/way.h"
#include "curvecast/core/world/assets/compiled_asset.h"

namespace curvecast {

using PathPtr = std::shared_ptr<const PathAsset>;

// With every one of them, a piece of a bake still fits in a message.
inline constexpr size_t kMaxChannels = 32;

struct PathMark {
  std::string name;
  // From 0 to the length.
  double distance;
  // If it was given as one.
  std::optional<size_t> point;
};

// A spline or a route of any number of dimensions. Its vectors have zeros after those.
class PathAsset : public CompiledAsset {
 public:
  struct Pose {
    Vec4 position;
    // The direction on the two sides of the place, which differ at a corner.
    Vec4 arriving;
    Vec4 leaving;

    friend bool operator==(const Pose&, const Pose&) = default;
  };

  [[nodiscard]] const PathAsset* as_path() const final { return this; }

  [[nodiscard]] virtual const internal::Way& way() const = 0;
  [[nodiscard]] virtual std::span<const ChannelInfo> channels() const = 0;
  [[nodiscard]] virtual std::optional<double> ChannelAt(size_t channel, double u) const = 0;
  [[nodiscard]] virtual Pose PoseAt(double distance) const = 0;
  [[nodiscard]] virtual NearestPlace<Vec4> NearestTo(
      const Vec4& point, std::optional<DistanceWindow> window) const = 0;

  // A route has those of its legs, in order of distance, and then its own.
  [[nodiscard]] std::span<const PathMark> markers() const { return markers_; }
  // The distances of a spline's points that are `on` another, and of those on a route's legs.
  [[nodiscard]] std::vector<double> Junctions() const;

 protected:
  friend class SplineBuilder;
  friend class RouteBuilder;

  std::vector<PathMark> markers_;
  // A spline's.
  std::vector<double> junctions_;
  // For a route, the spline under each stretch of its way.
  std::vector<PathPtr> splines_;
};

// Adds the channels of `path` at each of `us` to `out`, which has so many `rows` already. Whatever
// a row lacks is 0. `path` may be null.
void AppendChannels(const PathAsset* path, std::span<const double> us, size_t rows,
                    google::protobuf::RepeatedPtrField<v1::Channel>& out);

}  // namespace curvecast
