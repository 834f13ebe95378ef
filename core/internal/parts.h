#pragma once

#include <utility>

#include "curvecast/core/internal/prefetch.h"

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
  static auto UpAt(const auto& path, double u, const auto& direction) {
    return path.UpAt(u, direction);
  }
  static auto LevelSwing(const auto& path, double u, const auto& left) {
    return path.LevelSwing(u, left);
  }

  static const auto& Pieces(const auto& track) { return track.pieces_; }
  static bool IsEasedOrWeighted(const auto& track) { return track.is_eased_or_weighted_; }
  static auto Locate(const auto& track, double time_ms) {
    return track.Locate(time_ms, track.wrap_);
  }
  static auto SampleAndAim(const auto& track, double time_ms, auto& cursor) {
    return track.SampleAndAim(time_ms, cursor);
  }

  static const auto& Itinerary(const auto& mover) { return mover.itinerary_; }
  static const auto& Layout(const auto& mover) { return mover.layout_; }
  static double Shift(const auto& mover) { return mover.shift_; }
  static bool GoesByDistance(const auto& mover) { return mover.GoesByDistance(); }
  static double Travelled(const auto& mover, double lap, double distance) {
    return mover.Travelled(lap, distance);
  }
  static void PrefetchSide(const auto& mover) {
    PrefetchAll(&mover.side_offset_);
    PrefetchAll(&mover.cornering_);
  }
  static void StepAside(const auto& mover, auto&&... arguments) { mover.StepAside(arguments...); }
  // A mover, or nothing if its drive has paused. Each call takes the same arguments.
  template <typename Mover>
  static auto Create(auto&&... arguments) {
    return Mover::Create(arguments...);
  }
};

}  // namespace curvecast::internal
