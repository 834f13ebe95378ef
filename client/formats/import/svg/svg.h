#pragma once

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

class XmlDocument;

// A spline for each subpath and basic shape that is drawn, or would be if it were not hidden, in
// the root element's user units. A shape with bad geometry is skipped whole, so no route is cut
// short, and fails the file only if no other is left.
[[nodiscard]] Result<Imported> ReadSvg(const XmlDocument& document, const FilePath& path,
                                       const ImportOptions& options);

}  // namespace curvecast
