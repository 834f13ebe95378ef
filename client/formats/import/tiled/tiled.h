#pragma once

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/documents/xml_document.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

// Reads a Tiled map or tileset, and the templates and tilesets that it refers to from `path`. A
// polyline or polygon makes a linear spline in the pixels of the map as it is drawn, and a tile's
// animation makes a frame track of local tile ids. Custom properties become channels and labels,
// and a named point on a path becomes its marker.
[[nodiscard]] Result<Imported> ReadTiledJson(const JsonDocument& file, const FilePath& path,
                                             const ImportOptions& options);
[[nodiscard]] Result<Imported> ReadTiledXml(const XmlDocument& file, const FilePath& path,
                                            const ImportOptions& options);

}  // namespace curvecast
