#pragma once

#include <cstdint>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/progress.h"
#include "curvecast/client/formats/export/glb.h"

namespace curvecast::cli {

// Whether `job` makes of `spec` a linear key for each sample. That takes a density, and a mover, a
// dolly, or a track that neither steps nor says what it drives.
[[nodiscard]] bool IsKeyedBySamples(const v1::Asset& spec, const v1::BakeJob& job);

// Bakes the one job of `request`, which is of `spec`, into `writer`. Returns how many samples it
// has. The file has `samples_so_far` already.
[[nodiscard]] Result<uint64_t> AddSampledAnimation(const Source& source,
                                                   const v1::BakeRequest& request,
                                                   const v1::Asset& spec, uint64_t samples_so_far,
                                                   ProgressLine& progress, GlbWriter& writer);

}  // namespace curvecast::cli
