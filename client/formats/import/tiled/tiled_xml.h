#pragma once

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/documents/xml_document.h"

namespace curvecast {

// A Tiled map, tileset or template in the shape of its JSON twin, as far as paths, animations and
// properties go. Every attribute is a string, and each element gains its "line".
[[nodiscard]] JsonDocument TiledXmlAsJson(const XmlDocument& xml);

}  // namespace curvecast
