#pragma once

// The part of making a mover that is the same for any number of dimensions.

#include "curvecast/core/motion/internal/drive_solver.h"
#include "curvecast/core/motion/internal/ruler.h"

namespace curvecast::internal {

struct MoverPlan {
  ItinerarySpec timing;
  MoverLayout layout;
};

[[nodiscard]] Result<> CheckStop(size_t index, const Stop& stop, size_t point_count);

// Checks all of `spec` that a carriage does not have of its own. The timing lacks any drive.
[[nodiscard]] Result<MoverPlan> PlanMover(const Ruler& ruler, const MoverSpec& spec,
                                          std::span<const ChannelInfo> channels);

// Gives the plan's timing its drive, unless it pauses. Each call takes the same arguments.
void PlanDrive(const Ruler& ruler, const Drive& drive, SpeedCapFinder::Survey survey,
               DrivePlan& work, Stages& stages, MoverPlan& plan);

[[nodiscard]] Result<> CheckCarriage(const CarriageSpec& spec, int dimensions, size_t point_count);

// When a mover that is `shift` further along the path than `itinerary` passes each marker.
[[nodiscard]] Result<EventSchedule> ScheduleMarkers(const Ruler& ruler, const Itinerary& itinerary,
                                                    std::span<const PathPlace> markers,
                                                    double shift);

}  // namespace curvecast::internal
