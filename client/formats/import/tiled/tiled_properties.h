#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

struct TiledProperty {
  std::string text;
  // Set if its type is int or float.
  std::optional<double> number;
};

// By name. A member of a property whose type is a class is called "property.member".
using TiledProperties = std::map<std::string, TiledProperty>;

// The nearest .tiled-project in the folder of `file` or above it. It holds the classes' defaults,
// which a map leaves out.
[[nodiscard]] std::optional<FilePath> FindTiledProject(const FilePath& file);

// The class of an object or a tile, which is its "type" in all versions but Tiled 1.9.
[[nodiscard]] std::string_view TiledClassOf(const JsonDocument& element);

// Lays the defaults of the class `name` in `project` over `properties`.
void AddClassDefaults(const JsonDocument& project, std::string_view name,
                      TiledProperties& properties);

// Lays the custom properties of `element` over `properties`.
void AddTiledProperties(const JsonDocument& project, const JsonDocument& element,
                        TiledProperties& properties);

// A number becomes a constant channel if `asset` is a spline that can take it, and the rest become
// labels. Returns a note on each number that a spline could not take.
[[nodiscard]] std::vector<std::string> ApplyTiledProperties(const TiledProperties& properties,
                                                            v1::Asset& asset);

}  // namespace curvecast
