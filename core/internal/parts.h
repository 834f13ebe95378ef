#pragma once

#include <utility>

namespace curvecast::internal {

// What splines, paths, tracks and movers are made of, for the library's own algorithms.
struct Parts {
  // An object that is of no use until a call of Build has returned without a pause. Each call takes
  // the same arguments, and the object must not move between them. See stages.h.
  template <typename Object>
  static Object Unbuilt() {
    return Object();
  }
  static auto Build(auto& object, auto&&... arguments) {
    return object.Build(std::forward<decltype(arguments)>(arguments)...);
  }

  static const auto& Chain(const auto& spline) { return spline.chain_; }
  static const auto& Arc(const auto& spline) { return spline.arc_; }
  static const auto& Terms(const auto& spline) { return spline.terms_; }

  // Null unless it is a route.
  static const auto* Route(const auto& spline) { return spline.route_.get(); }
  static auto PlaceAtDistance(const auto& spline, double distance) {
    return spline.PlaceAtDistance(distance);
  }
  // The control points of a segment's derivative. A route works them out in `room`.
  static auto Velocity(const auto& spline, int segment, auto& room) {
    return spline.ControlPoints(segment, /*of_velocity=*/true, room);
  }
  static auto& Corners(const auto& path) { return *path.corners_; }

  static const auto& Itinerary(const auto& mover) { return mover.itinerary_; }
  static const auto& Layout(const auto& mover) { return mover.layout_; }
  static double Shift(const auto& mover) { return mover.shift_; }
  static bool KeepsToSpline(const auto& mover) { return mover.KeepsToSpline(); }
  // A mover, or nothing if its drive has paused. Each call takes the same arguments.
  template <typename Mover>
  static auto Create(auto&&... arguments) {
    return Mover::Create(arguments...);
  }
};

}  // namespace curvecast::internal
