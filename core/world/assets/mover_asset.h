#pragma once

#include <utility>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/internal/course.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/core/world/assets/timed_asset.h"
#include "curvecast/v1/mover.pb.h"

namespace curvecast {

template <BuiltInPoint T>
class MoverAsset final : public TimedAsset {
 public:
  MoverAsset(Mover<T> mover, std::vector<std::string> marker_names,
             std::shared_ptr<const std::vector<uint64_t>> fingerprints)
      : TimedAsset({std::move(marker_names), mover.events()}),
        mover_(std::move(mover)),
        fingerprints_(std::move(fingerprints)),
        course_(mover_, *fingerprints_) {}

  [[nodiscard]] const Mover<T>& mover() const { return mover_; }

  [[nodiscard]] const char* kind() const override { return "mover"; }
  [[nodiscard]] int dimensions() const override { return kDimensions<T>; }
  [[nodiscard]] ColumnSet columns() const override;
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> /*wrap*/) const override {
    return Resized<Vec4>(mover_.At(time_ms));
  }
  [[nodiscard]] internal::Pacing pacing() const override {
    return internal::Parts::Itinerary(mover_).pacing();
  }
  [[nodiscard]] const internal::Course* course() const override { return &course_; }
  [[nodiscard]] double origin_ms() const override { return mover_.start_ms(); }
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  Mover<T> mover_;
  std::shared_ptr<const std::vector<uint64_t>> fingerprints_;
  internal::CourseOf<T> course_;
};

extern const AssetKind kMoverKind;

}  // namespace curvecast
