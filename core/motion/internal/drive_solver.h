#pragma once

#include <memory>
#include <span>

#include "curvecast/core/motion/internal/drive_table.h"
#include "curvecast/core/motion/internal/speed_caps.h"

namespace curvecast::internal {

// Finds the quickest pass under some speed caps. The square of the speed can rise and fall only so
// steeply with distance, so one sweep each way lowers every cap to what can be reached.
class DriveSolver {
 public:
  struct Terms {
    // Per second squared.
    double acceleration;
    double braking;
    // Whether it drives from the last cap to the first.
    bool reverse;
    // Whether each pass runs on into the next. Otherwise it is at rest at both ends.
    bool circles;
  };

  // Each call takes the same arguments.
  void Solve(std::span<const SpeedCap> caps, const Terms& terms, Stages& stages);

  // Complete once Solve has returned without a pause.
  [[nodiscard]] std::shared_ptr<const DriveTable> table() const { return table_; }

 private:
  enum class Phase { kAccelerating, kCapped, kBraking };

  // Adds the phases between two neighbouring caps, whose places are passed at these squares.
  void AddCell(const SpeedCap& from, const SpeedCap& to, double from_square, double to_square,
               const Terms& terms);

  // The square of the speed at each cap, in order of travel.
  std::vector<double> squares_;
  Phase last_phase_ = Phase::kCapped;
  std::shared_ptr<DriveTable> table_;
};

// All that a driving mover's compile keeps between slices.
struct DrivePlan {
  SpeedCapFinder caps;
  DriveSolver out;
  // A ping-pong's way back.
  DriveSolver back;
};

}  // namespace curvecast::internal
