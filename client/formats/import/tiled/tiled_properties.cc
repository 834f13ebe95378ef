#include "curvecast/client/formats/import/tiled/tiled_properties.h"

#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/channel_limits.h"
#include "curvecast/client/formats/import/documents/json_fields.h"

namespace curvecast {
namespace {

// Flattens properties whose values are classes or lists.
class PropertyReader {
 public:
  PropertyReader(const JsonDocument& project, TiledProperties& properties)
      : project_(project), properties_(properties) {}

  void AddDefaults(std::string_view name, const std::string& prefix) {
    if (name.empty()) return;
    for (const JsonDocument& type : MemberOf(project_, "propertyTypes")) {
      if (TextOf(type, "name") == name) return AddList(MemberOf(type, "members"), prefix);
    }
  }

  // `list` has items with a name, a type and a value. Before Tiled 1.2, and inside the JSON of a
  // class's value, it is an object that has only the values.
  void AddList(const JsonDocument& list, const std::string& prefix) {
    if (!list.is_structured() || prefix.size() > kMaxNameBytes) return;
    size_t index = 0;
    for (auto item = list.begin(); item != list.end() && ++steps_ < kMostSteps; ++item, ++index) {
      if (list.is_object()) {
        AddValue(prefix + item.key(), "", *item);
        continue;
      }
      const std::string name = prefix + (item->contains("name") ? std::string(TextOf(*item, "name"))
                                                                : std::to_string(index));
      // A map and a project spell it differently.
      for (const char* key : {"propertytype", "propertyType"}) {
        AddDefaults(TextOf(*item, key), name + '.');
      }
      const std::string_view type = TextOf(*item, "type");
      AddValue(name, type.empty() ? "string" : type, MemberOf(*item, "value"));
    }
  }

 private:
  // A damaged project's classes may hold each other.
  static constexpr size_t kMostSteps = 10'000;

  void AddValue(const std::string& name, std::string_view type, const JsonDocument& value) {
    if (value.is_structured()) return AddList(value, name + '.');
    if (value.is_null() || type == "class") return;
    const auto [entry, is_new] = properties_.try_emplace(name);
    TiledProperty& property = entry->second;
    const bool is_number = type == "int" || type == "float" ||
                           (type.empty() && value.is_number() && (is_new || property.number));
    property.text = value.is_string() ? value.get<std::string>() : value.dump();
    property.number = is_number ? NumberIn(value) : std::nullopt;
  }

  const JsonDocument& project_;
  TiledProperties& properties_;
  size_t steps_ = 0;
};

}  // namespace

std::optional<FilePath> FindTiledProject(const FilePath& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (FilePath folder = fs::absolute(file, error).lexically_normal();
       folder.has_relative_path();) {
    folder = folder.parent_path();
    std::optional<FilePath> first;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const FilePath& path = entry->path();
      if (path.extension() == ".tiled-project" && (!first || path < *first)) first = path;
    }
    if (first) return first;
    // What lies above a checkout would differ between colleagues.
    if (fs::exists(folder / ".git", error)) break;
  }
  return std::nullopt;
}

std::string_view TiledClassOf(const JsonDocument& element) {
  return TextOf(element, element.contains("class") ? "class" : "type");
}

void AddClassDefaults(const JsonDocument& project, std::string_view name,
                      TiledProperties& properties) {
  PropertyReader(project, properties).AddDefaults(name, "");
}

void AddTiledProperties(const JsonDocument& project, const JsonDocument& element,
                        TiledProperties& properties) {
  PropertyReader(project, properties).AddList(MemberOf(element, "properties"), "");
}

std::vector<std::string> ApplyTiledProperties(const TiledProperties& properties, v1::Asset& asset) {
  std::vector<std::string> notes;
  for (const auto& [name, property] : properties) {
    if (property.number && asset.has_spline()) {
      auto& channels = *asset.mutable_spline()->mutable_points(0)->mutable_channels();
      const Result<> fits = CheckChannel(name, *property.number, channels.size());
      if (fits) {
        channels[name] = *property.number;
        continue;
      }
      notes.push_back(fmt::format("{} is a label, since {}", Quoted(name), fits.error().message));
    }
    (*asset.mutable_labels())[name] = property.text;
  }
  return notes;
}

}  // namespace curvecast
