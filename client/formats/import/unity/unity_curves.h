#pragma once

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/track_writer.h"

namespace curvecast {

// The stretch of a clip's curves that plays.
struct UnitySpan {
  double start_ms = 0;
  double length_ms = 0;
};

enum class UnityValues { kNumber, kDepth, kPosition, kScale, kEulerAngles, kQuaternion };

// The `time` of each item of `list`, in milliseconds.
[[nodiscard]] Result<std::vector<double>> UnityTimesMs(const JsonDocument& list);

// An AnimationCurve as a track, mirrored in z. Euler angles make a rotation track.
[[nodiscard]] Result<v1::Track> ReadUnityCurve(const JsonDocument& curve, UnityValues values,
                                               UnitySpan span, FittingTotals& totals);

// Keys that refer to objects, as frames that count the distinct objects in order of first use.
// `last_ms` is how long the last one lasts if the clip leaves it no time.
[[nodiscard]] Result<v1::FrameTrack> ReadUnityObjectKeys(const JsonDocument& keys, UnitySpan span,
                                                         double last_ms);

}  // namespace curvecast
