#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/core/motion/internal/cornering.h"
#include "curvecast/core/motion/internal/itinerary.h"
#include "curvecast/core/motion/internal/mover_layout.h"
#include "curvecast/core/motion/mover_sample.h"
#include "curvecast/core/motion/path.h"

namespace curvecast {

namespace internal {
struct DrivePlan;
}

enum class Pace {
  kEven,       // Equal distances in equal times.
  kParameter,  // Equal steps of `u` in equal times.
};

// A wait at a control point, or else at `distance`.
struct Stop {
  size_t point = 0;
  double wait_ms = 0;
  std::optional<double> distance;
};

// The limits of the quickest motion. The fields mean what those of the message Drive do.
struct Drive {
  double top_speed = 0;
  double acceleration = 0;
  std::optional<double> braking;
  std::optional<double> cornering;
  std::string limit;
};

// A place on a path: a control point if one is given, and otherwise a distance.
struct PathPlace {
  std::optional<size_t> point;
  double distance = 0;
};

// A mover as its author describes it. The fields mean what those of the message Mover do.
struct MoverSpec {
  double start_ms = 0;
  // Give exactly one of these four.
  std::optional<double> speed;
  std::optional<double> duration_ms;
  std::shared_ptr<const Track<double>> progress;

  std::optional<Drive> drive;
  std::optional<Ease> ease;
  Wrap wrap = Wrap::kClamp;
  uint32_t repeat = 0;
  std::vector<Stop> stops;
  double from_distance = 0;
  std::optional<double> to_distance;
  bool reverse = false;
  double side_offset = 0;
  Pace pace = Pace::kEven;
  double exit_speed = 0;
  // The places at which events() fires.
  std::vector<PathPlace> markers;
};

// A place in a train. The fields mean what those of the messages Follows and Mover do.
struct CarriageSpec {
  double behind = 0;
  double side_offset = 0;
  double exit_speed = 0;
  std::vector<PathPlace> markers;
};

// Something that travels along a path. Before its start it waits at the start, and it ends exactly
// on the end. Immutable: share it freely between threads. Sampling allocates nothing.
template <BuiltInPoint T>
class Mover {
 public:
  // Fails, naming the field, for a number that is out of range or fields that do not go together.
  // The first mover with a side offset on a path finds that path's corners, in linear time.
  [[nodiscard]] static Result<Mover> Create(std::shared_ptr<const Path<T>> path,
                                            const MoverSpec& spec);

  // A mover that is always so far behind this one along its path. It does not need this one to
  // live.
  [[nodiscard]] Result<Mover> Carriage(const CarriageSpec& spec) const;

  [[nodiscard]] MoverSample<T> At(double time_ms) const;

  // When it reaches each of the spec's markers. It fires on arriving, also where it then waits.
  [[nodiscard]] const EventSchedule& events() const { return events_; }

  [[nodiscard]] const Path<T>& path() const { return *path_; }
  [[nodiscard]] double start_ms() const { return itinerary_.start_ms(); }
  // One pass, with its stops.
  [[nodiscard]] double duration_ms() const { return itinerary_.pacing().pass_ms; }
  // The length of its range.
  [[nodiscard]] double length() const { return layout_.length; }
  // With those of the movers that it follows.
  [[nodiscard]] double side_offset() const { return side_offset_; }

 private:
  friend struct internal::Parts;

  // Nothing if it has paused.
  [[nodiscard]] static Result<std::optional<Mover>> Create(std::shared_ptr<const Path<T>> path,
                                                           const MoverSpec& spec,
                                                           internal::DrivePlan& work,
                                                           internal::Stages& stages);
  [[nodiscard]] static Result<Mover> Assemble(std::shared_ptr<const Path<T>> path,
                                              internal::Itinerary itinerary,
                                              const internal::MoverLayout& layout,
                                              const CarriageSpec& own);
  Mover(std::shared_ptr<const Path<T>> path, internal::Itinerary itinerary,
        const internal::MoverLayout& layout, const CarriageSpec& own);

  // Whether its itinerary gives a distance, and it always faces as the spline does there.
  [[nodiscard]] bool GoesByDistance() const { return !layout_.by_u && !cornering_.EndsOnCorner(); }
  // `distance` is the leader's, counting laps as the layout does.
  [[nodiscard]] double Travelled(double lap, double distance) const;
  // Adds the side offset to the spline's position, and its effect to the spline's direction.
  void StepAside(const internal::Whereabouts& here, const Vec3& up, T& position, T& along) const;

  std::shared_ptr<const Path<T>> path_;
  // From the leader's distance to its own. 0 unless it is a carriage.
  double shift_;
  double side_offset_;
  double exit_speed_;
  internal::MoverLayout layout_;
  internal::Itinerary itinerary_;
  internal::Cornering<T> cornering_;
  EventSchedule events_;
};

extern template class Mover<double>;
extern template class Mover<Vec2>;
extern template class Mover<Vec3>;
extern template class Mover<Vec4>;

}  // namespace curvecast
