#include "curvecast/client/formats/import/tiled/tiled_xml.h"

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

// The `property` or `item` elements in `parent`.
JsonDocument PropertiesOf(pugi::xml_node parent) {
  JsonDocument list = JsonDocument::array();
  for (const pugi::xml_node node : parent.children()) {
    if (node.type() != pugi::node_element) continue;
    JsonDocument& property = list.emplace_back(JsonDocument::object());
    for (const char* key : {"name", "type", "propertytype", "value"}) {
      if (const pugi::xml_attribute given = node.attribute(key)) property[key] = given.value();
    }
    if (const pugi::xml_node members = node.child("properties")) {
      property["value"] = PropertiesOf(members);
    } else if (!node.child("item").empty()) {
      property["value"] = PropertiesOf(node);
    } else if (!property.contains("value")) {
      property["value"] = node.text().get();
    }
  }
  return list;
}

JsonDocument Convert(const XmlDocument& xml, pugi::xml_node node) {
  const std::string_view parent = node.name();
  JsonDocument json = JsonDocument::object();
  for (const char* key :
       {"id",    "name",     "x",      "y",           "rotation", "offsetx",   "offsety",
        "gid",   "template", "source", "orientation", "height",   "tilewidth", "tileheight",
        "skewx", "skewy",    "tileid", "duration",    "class",    "type"}) {
    if (const pugi::xml_attribute attribute = node.attribute(key)) json[key] = attribute.value();
  }
  json["line"] = xml.LineOf(node);
  for (const pugi::xml_node child : node.children()) {
    const std::string name = child.name();
    if (name == "polyline" || name == "polygon") {
      json[name] = PointsOf(child.attribute("points").value());
    } else if (name == "point") {
      json[name] = true;
    } else if (name == "properties") {
      json[name] = PropertiesOf(child);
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
