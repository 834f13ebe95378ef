#pragma once

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

// Reads the JSON of a sprite sheet: a frame track of sheet positions for each tag, named as the
// tag, or one without a name if there are no tags. Uses `tag_frames` of `options`.
[[nodiscard]] Result<Imported> ReadAseprite(const JsonDocument& sheet, const FilePath& path,
                                            const ImportOptions& options);

}  // namespace curvecast
