#include "curvecast/client/formats/import/godot/godot.h"

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/given_files.h"
#include "curvecast/client/formats/import/godot/godot_animation.h"
#include "curvecast/client/formats/import/godot/godot_curves.h"
#include "curvecast/client/formats/import/names.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

using GodotSections = std::vector<GodotSection>;

// In all, since a scene may use one resource many times.
constexpr size_t kMostGodotItems = 4'000'000;

int DimensionsOfCurve(std::string_view type) {
  return type == "Curve2D" ? 2 : type == "Curve3D" ? 3 : 0;
}

// "res://" is the folder of the nearest project.godot, or else that of the file.
FilePath GodotSidePath(const FilePath& file, std::string_view reference) {
  constexpr std::string_view kProject = "res://";
  if (!reference.starts_with(kProject)) return SideFilePath(file, reference);
  reference.remove_prefix(kProject.size());
  if (GivenFiles::Current() != nullptr) return SideFilePath(file, reference);
  std::error_code error;
  for (FilePath folder = std::filesystem::absolute(file, error).lexically_normal();
       folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::filesystem::exists(folder / "project.godot", error)) return folder / reference;
  }
  return SideFilePath(file, reference);
}

// The properties of the resource that is a file of its own.
Result<JsonDocument> ReadSideResource(const FilePath& path) {
  const Result<std::string> bytes = ReadSideFile(path);
  if (!bytes) return Forward(bytes);
  if (bytes->starts_with("RS")) return Fail(ErrorCode::kNotFound, "is binary; save it as .tres");
  const Result<std::string> text = DecodeText(*bytes);
  if (!text) return Forward(text);
  Result<GodotSections> sections = ParseGodotText(*text);
  if (!sections) return Forward(sections);
  if (sections->empty() || sections->back().tag != "resource") {
    return InvalidArgument("has no [resource], so it may be cut short");
  }
  return std::move(sections->back().properties);
}

class GodotReader {
 public:
  GodotReader(const GodotSections& sections, FilePath path)
      : sections_(sections),
        path_(std::move(path)),
        rig_{nodes_, "", MemberOf(sections[0].attributes, "format") == 2} {
    for (const GodotSection& section : sections) {
      const std::string id = GodotTextOf(MemberOf(section.attributes, "id"));
      if (section.tag == "sub_resource") resources_[{"SubResource", id}] = &section;
      if (section.tag == "ext_resource") resources_[{"ExtResource", id}] = &section;
      if (section.tag == "node") nodes_[GodotPathOf(section)] = &section;
    }
  }

  Result<Imported> Read() && {
    bool has_body = false;
    for (const GodotSection& section : sections_) {
      Result<> read;
      if (section.tag == "resource") {
        read = ReadResource(TextOf(sections_[0].attributes, "type"), section, "");
      } else if (section.tag == "node") {
        read = ReadNode(section);
      } else {
        continue;
      }
      if (!read) return Forward(read);
      has_body = true;
    }
    if (!has_body) {
      return InvalidArgument(
          "line {}: the file ends with no [node] or [resource], so it may be cut short",
          sections_.back().line);
    }
    totals_.AddNote(imported_.notes);
    return std::move(imported_);
  }

 private:
  [[nodiscard]] const GodotSection* Referent(const JsonDocument& value) const {
    const auto found = resources_.find({std::string(GodotTypeOf(value)), GodotTextOf(value)});
    return found == resources_.end() ? nullptr : found->second;
  }

  // Gives what `read` adds the line of `section`, and puts that and `name` before its messages.
  template <typename Reader>
  Result<> Within(const GodotSection& section, const std::string& name, Reader read) {
    const std::string label =
        fmt::format("line {}{}", section.line, name.empty() ? "" : ": " + Quoted(name));
    const size_t notes_before = imported_.notes.size();
    const size_t clips_before = imported_.clips.size();
    if (const Result<> done = read(); !done) return Forward(done, label);
    for (size_t i = notes_before; i < imported_.notes.size(); ++i) {
      imported_.notes[i].insert(0, label + ": ");
    }
    imported_.lines.resize(imported_.assets.size(), section.line);
    if (imported_.clips.size() > clips_before) imported_.clips.back().line = section.line;
    items_ += section.properties.size();
    if (items_ + totals_.keys <= kMostGodotItems) return {};
    return InvalidArgument("{}: the file makes more than {} points and keys", label,
                           kMostGodotItems);
  }

  Result<> AddCurve(const JsonDocument& curve, int dimensions, const Placement& placement,
                    const std::string& name) {
    Result<v1::Spline> spline = ReadGodotCurve(curve, dimensions, placement, imported_.notes);
    if (!spline) return Forward(spline);
    if (spline->points().empty()) {
      imported_.notes.emplace_back("skipped, as it has under 2 points");
      return {};
    }
    items_ += spline->points_size();
    internal::Hold(spline->SpaceUsedLong());
    imported_.quantities.push_back(Quantity::kOther);
    v1::Asset& asset = imported_.assets.emplace_back();
    asset.set_name(name);
    *asset.mutable_spline() = std::move(*spline);
    if (dimensions == 2) LabelYDown(asset);
    return {};
  }

  Result<> ReadResource(std::string_view type, const GodotSection& resource,
                        const std::string& name) {
    const JsonDocument& properties = resource.properties;
    if (type == "AnimationLibrary") return ReadByName(MemberOf(properties, "_data"), name, true);
    const int dimensions = DimensionsOfCurve(type);
    if (dimensions == 0 && type != "Animation" && type != "SpriteFrames") return {};
    return Within(resource, name, [&] {
      if (dimensions > 0) return AddCurve(properties, dimensions, {}, name);
      if (type == "SpriteFrames")
        return ReadGodotSpriteFrames(properties, name, owner_, totals_, imported_);
      return ReadGodotAnimation(properties, name, rig_, totals_, imported_);
    });
  }

  // A resource in another file is imported from that file.
  Result<> ReadIfHere(const JsonDocument& value, const std::string& name, bool only_animation) {
    const GodotSection* const resource = Referent(value);
    if (resource == nullptr || resource->tag != "sub_resource") return {};
    const std::string_view type = TextOf(resource->attributes, "type");
    return only_animation && type != "Animation" ? Result<>() : ReadResource(type, *resource, name);
  }

  Result<> ReadByName(const JsonDocument& dictionary, const std::string& folder,
                      bool only_animations) {
    if (!dictionary.is_object()) return {};
    for (const auto& member : dictionary.items()) {
      Result<> read = ReadIfHere(member.value(), JoinName(folder, member.key()), only_animations);
      if (!read) return read;
    }
    return {};
  }

  Result<> ReadPath(const GodotSection& node, const GodotSection& resource,
                    const std::string& name) {
    const int dimensions = DimensionsOfCurve(TextOf(resource.attributes, "type"));
    std::string doubt;
    const Result<Placement> placement =
        PlaceGodotNode(nodes_, GodotPathOf(node), dimensions, doubt);
    if (!placement) return Forward(placement);
    if (!doubt.empty()) imported_.notes.push_back(doubt);
    if (resource.tag == "sub_resource")
      return AddCurve(resource.properties, dimensions, *placement, name);

    const std::string_view reference = TextOf(resource.attributes, "path");
    const Result<JsonDocument> curve = ReadSideResource(GodotSidePath(path_, reference));
    if (curve) return AddCurve(*curve, dimensions, *placement, name);
    if (curve.error().code != ErrorCode::kNotFound) return Forward(curve, Quoted(reference));
    imported_.notes.push_back(
        fmt::format("skipped, as {} {}", Quoted(reference), curve.error().message));
    return {};
  }

  Result<> ReadNode(const GodotSection& node) {
    const std::string path = GodotPathOf(node);
    const std::string name = path == "." ? std::string(TextOf(node.attributes, "name")) : path;
    // The usual player has no folder, so that adding another renames none of its clips.
    const std::string player = name == "AnimationPlayer" ? "" : name;
    owner_ = path == "." ? "" : path;
    const JsonDocument& root = MemberOf(node.properties, "root_node");
    rig_.root = owner_;
    rig_.root = rig_.NameAt(root.is_null() ? ".." : GodotTextOf(root));
    for (const auto& member : node.properties.items()) {
      const std::string& key = member.key();
      const GodotSection* const resource = Referent(member.value());
      Result<> read;
      if (key == "libraries") {
        read = ReadByName(member.value(), player, false);
      } else if (key.starts_with("libraries/") || key.starts_with("anims/")) {
        read = ReadIfHere(member.value(), JoinName(player, key.substr(key.find('/') + 1)), false);
      } else if (key == "curve" && resource != nullptr &&
                 DimensionsOfCurve(TextOf(resource->attributes, "type")) > 0) {
        read = Within(node, name, [&] { return ReadPath(node, *resource, name); });
      } else {
        const bool is_sprites_own = key == "frames" || key == "sprite_frames";
        read = ReadIfHere(member.value(), is_sprites_own ? name : JoinName(name, key), false);
      }
      if (!read) return read;
    }
    return {};
  }

  const GodotSections& sections_;
  FilePath path_;
  // By how a value refers to them.
  std::map<std::pair<std::string, std::string>, const GodotSection*> resources_;
  GodotNodes nodes_;
  // What the node that is being read plays its animations on, and that node's name.
  GodotRig rig_;
  std::string owner_;
  Imported imported_;
  FittingTotals totals_;
  size_t items_ = 0;
};

}  // namespace

Result<Imported> ReadGodot(std::string_view text, const FilePath& path) {
  const Result<GodotSections> sections = ParseGodotText(text);
  if (!sections) return Forward(sections);
  if (sections->empty())
    return InvalidArgument("line 1: the file has no [gd_scene] or [gd_resource]");
  if (MemberOf(sections->front().attributes, "format") == 1) {
    return InvalidArgument("line 1: this is from Godot 2; save it in Godot 3 or 4");
  }
  return GodotReader(*sections, path).Read();
}

}  // namespace curvecast
