#include "curvecast/client/formats/import/tiled_xml.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace curvecast {
namespace {

// From "x,y x,y".
JsonDocument PointsOf(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r";
  JsonDocument points = JsonDocument::array();
  while (text.find_first_not_of(kSpaces) != std::string_view::npos) {
    text.remove_prefix(text.find_first_not_of(kSpaces));
    const std::string_view pair = text.substr(0, text.find_first_of(kSpaces));
    text.remove_prefix(pair.size());
    const size_t comma = pair.find(',');
    JsonDocument& point = points.emplace_back();
    point["x"] = pair.substr(0, comma);
    point["y"] = pair.substr(std::min(comma, pair.size() - 1) + 1);
  }
  return points;
}

JsonDocument Convert(const XmlDocument& xml, pugi::xml_node node) {
  const std::string_view parent = node.name();
  JsonDocument json = JsonDocument::object();
  for (const char* key : {"id", "name", "x", "y", "rotation", "offsetx", "offsety", "gid",
                          "template", "source", "orientation", "height", "tilewidth", "tileheight",
                          "skewx", "skewy", "tileid", "duration"}) {
    if (const pugi::xml_attribute attribute = node.attribute(key)) json[key] = attribute.value();
  }
  json["line"] = xml.LineOf(node);
  for (const pugi::xml_node child : node.children()) {
    const std::string name = child.name();
    if (name == "polyline" || name == "polygon") {
      json[name] = PointsOf(child.attribute("points").value());
    } else if (name == "animation") {
      for (const pugi::xml_node frame : child.children("frame")) {
        json[name].push_back(Convert(xml, frame));
      }
    } else if ((name == "object" && parent == "template") ||
               (name == "objectgroup" && parent == "tile")) {
      json[name] = Convert(xml, child);
    } else if (name == "objectgroup" || name == "group") {
      json["layers"].push_back(Convert(xml, child));
    } else if (name == "object" || name == "tileset" || name == "tile") {
      json[name + 's'].push_back(Convert(xml, child));
    }
  }
  return json;
}

}  // namespace

JsonDocument TiledXmlAsJson(const XmlDocument& xml) {
  JsonDocument json = Convert(xml, xml.root());
  json["type"] = xml.root().name();
  return json;
}

}  // namespace curvecast
