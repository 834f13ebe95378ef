#pragma once

#include <optional>
#include <vector>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/formats/export/glb.h"

namespace curvecast::cli {

// What a GLB animation needs beside the samples of its bake.
struct GlbClip {
  GlbWriter::Kind kind;
  // One sample that ends the clip. It takes the place of one at the same time.
  std::optional<v1::Samples> last_key;
};

// A clip for each job. Fails unless all are tracks, movers or dollies. Pins the request to the
// revision that said so.
[[nodiscard]] Result<std::vector<GlbClip>> GlbClipsOf(const Source& source,
                                                      v1::BakeRequest& request);

}  // namespace curvecast::cli
