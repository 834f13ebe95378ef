#pragma once

#include "curvecast/core/motion/shot.h"
#include "curvecast/core/world/assets/path_asset.h"
#include "curvecast/core/world/assets/timed_asset.h"

namespace curvecast {

// A 3D camera on a rail. Read as any timed asset is, all that it is built on plays at one time.
class DollyAsset final : public TimedAsset {
 public:
  // The timed assets that it is built on: its rider, its subject and its lens. Each may be missing.
  enum Role { kRider, kSubject, kLens, kRoleCount };
  using Cues = std::array<Reading, kRoleCount>;

  // The field of `spec` that names the asset in a role.
  [[nodiscard]] static const std::string& NameIn(const v1::Dolly& spec, int role);

  [[nodiscard]] static Result<AssetPtr> Compile(const v1::Asset& asset, const PartFinder& parts);

  // The shot when those assets show `cues`. `look_at` takes the place of its subject.
  [[nodiscard]] Shot ShotFor(const Cues& cues, const std::optional<Vec3>& look_at) const;
  [[nodiscard]] Shot ShotAt(double time_ms, const std::optional<Vec3>& look_at = {}) const;

  [[nodiscard]] const char* kind() const override { return "dolly"; }
  [[nodiscard]] int dimensions() const override { return 3; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] const PathAsset* path() const override { return rail_.get(); }
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> wrap) const override;
  // These three are those of the first role that is filled.
  [[nodiscard]] internal::Pacing pacing() const override;
  [[nodiscard]] double origin_ms() const override;
  [[nodiscard]] double EndMs() const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

  // Null if no role is filled.
  [[nodiscard]] const TimedAsset* pacer() const;

 private:
  [[nodiscard]] Result<> ReadRide(const v1::Asset& asset, const PartFinder& parts);
  [[nodiscard]] Result<> ReadSubject(const v1::Asset& asset, const PartFinder& parts);
  [[nodiscard]] Result<> ReadLens(const v1::Asset& asset, const PartFinder& parts);

  std::array<AssetPtr, kRoleCount> cast_;
  PathPtr rail_;
  std::optional<Vec3> point_;
  Vec3 look_offset_{};
  double fov_ = kUsualFov;
  std::optional<size_t> fov_channel_;
};

// All of a shot but its field of view, and back.
[[nodiscard]] Reading ToReading(const Shot& shot);
[[nodiscard]] Shot ToShot(const Reading& reading, double fov);

// Fails unless there are three finite numbers, or none.
[[nodiscard]] Result<std::optional<Vec3>> ReadOptionalPoint(
    const char* field, const google::protobuf::RepeatedField<double>& numbers);

extern const AssetKind kDollyKind;

}  // namespace curvecast
