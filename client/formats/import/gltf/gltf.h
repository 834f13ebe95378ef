#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

// Reads the animations of a glTF 2.0 document: a clamped track for each channel, called
// "animation/node/property", and a clip for each animation. Morph weights come in tracks of up to
// four. Of the files that `path` refers to, only the buffers that hold keys are opened. A skipped
// channel gets a note.
[[nodiscard]] Result<Imported> ReadGltf(const JsonDocument& document, const FilePath& path,
                                        const ImportOptions& options);

// The same for the bytes of a GLB file.
[[nodiscard]] Result<Imported> ReadGlb(const std::string_view& bytes, const FilePath& path,
                                       const ImportOptions& options);

}  // namespace curvecast
