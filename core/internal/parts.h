#pragma once

namespace curvecast::internal {

// What splines, paths, tracks and movers are made of, for the library's own algorithms.
struct Parts {
  // An object that is of no use until a call of Build has returned without a pause. Each call takes
  // the same arguments, and the object must not move between them. See stages.h.
  template <typename Object>
  static Object Unbuilt() {
    return Object();
  }
  static auto Build(auto& object, auto&&... arguments) { return object.Build(arguments...); }

  static const auto& Chain(const auto& spline) { return spline.chain_; }
  static const auto& Arc(const auto& spline) { return spline.arc_; }
  static const auto& Terms(const auto& spline) { return spline.terms_; }

  static auto& Corners(const auto& path) { return *path.corners_; }

  static const auto& Itinerary(const auto& mover) { return mover.itinerary_; }
  static auto Pace(const auto& mover) { return mover.pace_; }
  static bool IsSteady(const auto& mover) { return mover.IsSteady(); }
};

}  // namespace curvecast::internal
