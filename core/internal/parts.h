#pragma once

namespace curvecast::internal {

// What splines, paths and movers are made of, for the library's own algorithms.
struct Parts {
  static const auto& Chain(const auto& spline) { return spline.chain_; }
  static const auto& Arc(const auto& spline) { return spline.arc_; }
  static const auto& Terms(const auto& spline) { return spline.terms_; }

  static auto& Corners(const auto& path) { return *path.corners_; }

  static const auto& Itinerary(const auto& mover) { return mover.itinerary_; }
  static auto Pace(const auto& mover) { return mover.pace_; }
  static bool IsSteady(const auto& mover) { return mover.IsSteady(); }
};

}  // namespace curvecast::internal
