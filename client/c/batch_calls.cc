// The exported calls that sample one target at many places, and many targets at one instant.

#include <algorithm>

#include "curvecast/client/c/columns.h"
#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/spline_asset.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

Result<> CheckHasColumns(const c::Hold& hold, const curvecast_columns& out) {
  using v1::Samples;
  const struct {
    const char* name;
    const void* array;
    Column column;
  } wanted[] = {{"velocity", out.velocity, Samples::VELOCITY},
                {"direction", out.direction, Samples::DIRECTION},
                {"heading", out.heading, Samples::HEADING},
                {"orientation", out.orientation, Samples::ORIENTATION},
                {"distance", out.distance, Samples::DISTANCE},
                {"travelled", out.travelled, Samples::TRAVELLED},
                {"done", out.done, Samples::DONE}};
  for (const auto& [name, array, column] : wanted) {
    if (array == nullptr || hold.asset().columns().Has(column)) continue;
    return InvalidArgument("{}: {} is a {}D {}, which has none", name,
                           AssetLabel(hold.spec().name()), hold.dimensions(), hold.asset().kind());
  }
  return {};
}

void PutPositions(const c::Hold& hold, std::span<const double> at, const curvecast_columns& out) {
  if (out.type == CURVECAST_DOUBLES)
    return hold.sampler().many(hold.asset(), at, static_cast<double*>(out.position));
  constexpr size_t kRows = 512;
  double block[4 * kRows];
  for (size_t first = 0; first < at.size(); first += kRows) {
    const size_t rows = std::min(kRows, at.size() - first);
    hold.sampler().many(hold.asset(), at.subspan(first, rows), block);
    PutNumbers(out.type, out.position, first * out.dimensions, {block, rows * out.dimensions});
  }
}

// The columns of a spline but its position, as the query Sample has them.
template <BuiltInPoint T>
Reading PoseOn(const Path<T>& path, double distance, const curvecast_columns& out) {
  Reading reading;
  reading.distance = path.spline().NormalizeDistance(distance);
  const double u = path.spline().UAt(reading.distance);
  if (out.direction != nullptr) reading.direction = Widen(path.spline().Direction(u));
  if constexpr (kDimensions<T> == 2) {
    if (out.heading != nullptr) reading.heading = path.spline().Heading(u);
  }
  if (out.orientation != nullptr) reading.orientation = path.Orientation(u);
  return reading;
}

Reading PoseOn(const c::Hold& spline, double distance, const curvecast_columns& out) {
  return WithDimensions(spline.dimensions(), [&]<typename T>(T) {
    return PoseOn(*static_cast<const SplineAsset<T>&>(spline.asset()).path(), distance, out);
  });
}

curvecast_status PutTarget(curvecast_view view, curvecast_target target, size_t row,
                           const curvecast_columns& out, bool only_positions) {
  return WithBound(view, target, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (!hold.is_timed()) return hold.IsNot("something that changes with time");
    if (out.dimensions != hold.dimensions()) return hold.HasNot(out.dimensions);
    const Playback& playback = hold.At(shown.scene.server_ms);
    if (only_positions && playback.IsPlain()) {
      double value[4];
      const auto size = static_cast<size_t>(out.dimensions);
      hold.sampler().one(hold.asset(), playback.head.AssetMs(), value);
      PutNumbers(out.type, out.position, row * size, {value, size});
      return {};
    }
    return playback.Read().map([&](const Reading& reading) { PutRow(out, row, reading); });
  });
}

}  // namespace

curvecast_status curvecast_sample_at(curvecast_view view, curvecast_target target, const double* at,
                                     uint32_t count, const curvecast_columns* out) {
  return WithBound(view, target, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (at == nullptr && count > 0) return IsNull("at");
    if (auto ok = CheckColumns(out, count); !ok) return ok;
    if (hold.is_instance()) return IsAnInstance();
    if (hold.sampler().many == nullptr) return hold.IsNot("something that has values");
    if (out->dimensions != hold.dimensions()) return hold.HasNot(out->dimensions);
    if (auto ok = CheckHasColumns(hold, *out); !ok) return ok;

    curvecast_columns rest = *out;
    if (out->position != nullptr && (!hold.is_timed() || WantsOnlyPositions(*out))) {
      PutPositions(hold, {at, count}, *out);
      rest.position = nullptr;
    }
    for (uint32_t row = 0; row < count && !WantsOnlyPositions(rest); ++row) {
      PutRow(rest, row,
             hold.is_timed() ? hold.asset().timed()->Read(at[row]) : PoseOn(hold, at[row], rest));
    }
    return {};
  });
}

curvecast_status curvecast_sample_targets(curvecast_view view, const curvecast_target* targets,
                                          uint32_t count, const curvecast_columns* out,
                                          curvecast_status* statuses) {
  return Guarded([&]() -> Result<> {
    if (auto shown = FindShown(view.id); !shown) return Forward(shown);
    if (targets == nullptr && count > 0) return IsNull("targets");
    if (auto ok = CheckColumns(out, count); !ok) return ok;
    const bool only_positions = WantsOnlyPositions(*out);
    for (uint32_t row = 0; row < count; ++row) {
      const curvecast_status status = PutTarget(view, targets[row], row, *out, only_positions);
      if (statuses != nullptr) {
        statuses[row] = status;
      } else if (status != CURVECAST_OK) {
        return Fail(static_cast<ErrorCode>(status), "targets[{}]: {}", row, curvecast_error());
      }
    }
    return {};
  });
}
