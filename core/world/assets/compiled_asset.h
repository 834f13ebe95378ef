#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/tracks/wrap.h"
#include "curvecast/core/world/assets/columns.h"
#include "curvecast/core/world/assets/kind.h"
#include "curvecast/v1/measure.pb.h"

namespace curvecast {

class PathAsset;
class SequenceAsset;
class TimedAsset;

// How to sample an asset. It has been checked against that asset.
struct Sampling {
  v1::Axis::Kind axis = v1::Axis::TIME_MS;  // Never NATURAL.
  ColumnSet columns;
  std::optional<Wrap> wrap;
  // What a dolly looks at, in place of its own subject.
  std::optional<Vec3> look_at;
  // The nodes of a sequence that are wanted, where none means all, and whether in world space.
  std::vector<int> nodes;
  bool world = false;
};

// A stretch of an axis.
struct Extent {
  double from = 0;
  double to = 0;
};

// `size` consecutive samples, from index `first`, of `total` that are spread evenly over `extent`.
struct EvenPiece {
  Extent extent;
  uint64_t total = 0;
  uint64_t first = 0;
  size_t size = 0;
};

// An asset that has been checked and put in the form that answers queries. There is a subclass for
// each kind. Immutable: share it freely between threads.
class CompiledAsset {
 public:
  virtual ~CompiledAsset() = default;

  // "spline", "frame_track" and so on.
  [[nodiscard]] virtual const char* kind() const = 0;
  [[nodiscard]] virtual int dimensions() const = 0;

  // Itself, if it changes with time, and otherwise null.
  [[nodiscard]] virtual const TimedAsset* timed() const { return nullptr; }

  // Itself, if it is a spline or a route, and otherwise null.
  [[nodiscard]] virtual const PathAsset* as_path() const { return nullptr; }

  // Itself, if it is a sequence, and otherwise null.
  [[nodiscard]] virtual const SequenceAsset* as_sequence() const { return nullptr; }

  // How many samples one of its own counts as, for limits and for the size of a piece.
  [[nodiscard]] virtual size_t SamplesInRow(const Sampling& /*sampling*/) const { return 1; }

  // The columns that it can fill.
  [[nodiscard]] virtual ColumnSet columns() const = 0;
  // Those of them that `all_columns` stands for.
  [[nodiscard]] virtual ColumnSet usual_columns() const { return columns(); }

  // The axis that NATURAL stands for.
  [[nodiscard]] virtual v1::Axis::Kind natural_axis() const { return v1::Axis::TIME_MS; }

  // Its start and end on `axis`, or nothing if it has no such axis.
  [[nodiscard]] virtual std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const = 0;

  // Fills the columns of `out`, which are empty, for the finite coordinates `at`.
  virtual void Sample(const Sampling& sampling, std::span<const double> at,
                      v1::Samples& out) const = 0;

  // As Sample at the piece's coordinates, to the bit.
  virtual void SampleEvenly(const Sampling& sampling, const EvenPiece& piece,
                            v1::Samples& out) const;

  // Fills the fields of `out` that belong to this kind. The request's range has been checked.
  virtual void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const = 0;
};

}  // namespace curvecast
