#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "curvecast/core/curves/spline.h"
#include "curvecast/core/motion/internal/vertical_passages.h"

namespace curvecast::internal {

// Carries a level frame over the top of each loop, and on upside down until the next. An open
// spline starts upright. A closed one is upright on its lower parts, unless the others are over
// twice as long. If it goes over an odd number of times, it makes half a roll in the longest part.
//
// Immutable once Build has returned without a pause. It must be asked with the spline that it was
// built for. Holds memory only for a spline with steep slopes.
class Inversions {
 public:
  void Build(const Spline<Vec3>& spline, SurveyedSpline before, Stages& stages);
  [[nodiscard]] const VerticalSurvey& survey() const { return survey_; }

  // `direction` is the spline's at `u`, and `level_up` is what UprightFraming gives there. That
  // comes back bit for bit wherever the spline is upright and outside a passage.
  [[nodiscard]] Vec3 Up(const Spline<Vec3>& spline, double u, const Vec3& direction,
                        const Vec3& level_up) const {
    return passages_.empty() ? level_up : CarriedUp(spline, u, direction, level_up);
  }

  // Whether Up may be other than the level one or its opposite there.
  [[nodiscard]] bool TurnsAt(double u) const {
    const Passage* const passage = LastPassageBy(u);
    return roll_length_ > 0 || (passage != nullptr && u <= passage->to_u);
  }

  [[nodiscard]] size_t HeapBytes() const;

 private:
  // A stretch near the vertical, over which the left vector eases from one level value to another.
  struct Passage {
    double from_u;
    double to_u;
    double from_distance;
    double to_distance;
    Vec3 from_left;
    Vec3 to_left;
    bool inverted_after;
  };
  // The part of a closed spline from one passage that inverts to the next.
  struct Part;
  // What Build keeps between slices.
  struct Search;

  // The last that begins at or before `u`, or null.
  [[nodiscard]] const Passage* LastPassageBy(double u) const;
  [[nodiscard]] Vec3 CarriedUp(const Spline<Vec3>& spline, double u, const Vec3& direction,
                               const Vec3& level_up) const;
  // How much of the half roll is done at `distance`, less 1 if it began in the lap before.
  [[nodiscard]] double HalfRollsAt(double distance, double length) const;
  void AddPassages(const Spline<Vec3>& spline, Search& search, Stages& stages);
  void ChooseUprightParts(const Spline<Vec3>& spline, Search& search, Stages& stages);
  // Takes the parts in order.
  void PlaceHalfRoll(double length, const std::vector<Part>& parts);

  // One that crosses the seam is here twice, first and last.
  std::vector<Passage> passages_;
  // Whether upright and inverted, as the passages have them, change places.
  bool swapped_ = false;
  // The half roll, if it has a length.
  double roll_distance_ = 0;
  double roll_length_ = 0;
  VerticalSurvey survey_;
  // Null once built.
  std::shared_ptr<Search> search_;
};

}  // namespace curvecast::internal
