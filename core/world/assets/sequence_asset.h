#pragma once

#include "curvecast/core/motion/sequence.h"
#include "curvecast/core/world/assets/timed_asset.h"

namespace curvecast {

// Read as any timed asset is, it gives the time on its timeline. The rest follows from that.
class SequenceAsset final : public TimedAsset {
 public:
  SequenceAsset(Sequence sequence, double duration_ms, Wrap wrap, Markers markers,
                bool waits_to_play);

  [[nodiscard]] const Sequence& sequence() const { return sequence_; }

  // The index of each of `names` among the nodes. Fails for one that is not there.
  [[nodiscard]] Result<std::vector<int>> FindNodes(
      const google::protobuf::RepeatedPtrField<std::string>& names) const;

  // As Sequence::Pose, with an instance's `transform` applied to the nodes at the top.
  void Pose(double timeline_ms, const std::optional<internal::Transform>& transform,
            std::span<NodePose> out) const;

  // Adds a row to those columns of `out` that a Reading does not have.
  void AppendPose(const Sampling& sampling, double timeline_ms,
                  const std::optional<internal::Transform>& transform, v1::Samples& out) const;

  [[nodiscard]] const char* kind() const override { return "sequence"; }
  [[nodiscard]] int dimensions() const override { return 1; }
  [[nodiscard]] const SequenceAsset* as_sequence() const override { return this; }
  [[nodiscard]] ColumnSet columns() const override;
  // Leaves out matrices, and the camera and properties if it has none.
  [[nodiscard]] ColumnSet usual_columns() const override;
  [[nodiscard]] size_t SamplesInRow(const Sampling& sampling) const override;
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> wrap) const override;
  [[nodiscard]] internal::Pacing pacing() const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

  // Where it is on its timeline, and whether it is done.
  [[nodiscard]] SequenceSample CueAt(double time_ms, std::optional<Wrap> wrap = {}) const;
  // Adds the camera to `cue`, and poses the nodes unless `out` is empty.
  [[nodiscard]] SequenceSample Show(SequenceSample cue,
                                    const std::optional<internal::Transform>& transform,
                                    std::span<NodePose> out) const;

 private:
  void AppendProperties(const Sampling& sampling, double timeline_ms, v1::Samples& out) const;

  Sequence sequence_;
  double duration_ms_;
  Wrap wrap_;
};

}  // namespace curvecast
