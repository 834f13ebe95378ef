#pragma once

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

class XmlDocument;

// A spline for each subpath and basic shape that is drawn, or would be if it were not hidden, in
// the root element's user units. Bad geometry fails the whole file, so no route is cut short.
[[nodiscard]] Result<Imported> ReadSvg(const XmlDocument& document, const FilePath& path,
                                       const ImportOptions& options);

}  // namespace curvecast
