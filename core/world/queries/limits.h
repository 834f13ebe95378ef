#pragma once

#include <cstddef>

namespace curvecast {

// The most that one call may ask for. Past a limit it fails with kResourceExhausted.
struct Limits {
  // Coordinates in all the queries of one Sample call, or points in one Nearest call.
  size_t samples_per_call = 1'000'000;
  // The frames in the reply to one StepCamera, and its switches. Together they fit in 4 MiB.
  size_t camera_frames_per_call = 50'000;
  // The assets in the reply to one Get. gRPC aborts the process on a message of 2 GiB.
  size_t get_bytes = size_t{256} << 20;
};

}  // namespace curvecast
