#pragma once

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

// A Phaser 3 path, as `Path.toJSON` writes it: a spline for each run of curves that touch.
[[nodiscard]] Result<Imported> ReadPhaser(const JsonDocument& document, const FilePath& path,
                                          const ImportOptions& options);

}  // namespace curvecast
