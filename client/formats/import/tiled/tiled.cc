#include "curvecast/client/formats/import/tiled/tiled.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/affine.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/import/polyline_markers.h"
#include "curvecast/client/formats/import/tiled/tiled_properties.h"
#include "curvecast/client/formats/import/tiled/tiled_xml.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// In all the splines and tracks of a file, since one template may be used many times.
constexpr size_t kMostItems = 4'000'000;

// How near to a path, in pixels, a point must be to lie on it. A hand does no better.
constexpr double kMarkerReach = 2;

struct Pixel {
  double x = 0;
  double y = 0;
};

Result<Pixel> PixelOf(const JsonDocument& object, const char* x_key, const char* y_key) {
  const Result<double> x = NumberOrZero(object, x_key);
  if (!x) return Forward(x);
  const Result<double> y = NumberOrZero(object, y_key);
  if (!y) return Forward(y);
  return Pixel{*x, *y};
}

// Takes objects from the space in which a map stores them to the pixels in which it is drawn.
struct Projection {
  bool is_isometric = false;
  double half_aspect = 0;
  double origin_x = 0;
  // Of an oblique map: how far x moves for a pixel of y, and y for one of x.
  Pixel shear;

  [[nodiscard]] Pixel OfStep(Pixel step) const {
    if (!is_isometric) return {step.x + shear.x * step.y, step.y + shear.y * step.x};
    return {(step.x - step.y) * half_aspect, (step.x + step.y) / 2};
  }
};

Result<Projection> ProjectionOf(const JsonDocument& map) {
  const std::string orientation = Lower(TextOf(map, "orientation"));
  if (orientation.empty() || orientation == "orthogonal" || orientation == "staggered" ||
      orientation == "hexagonal") {
    return Projection();
  }
  if (orientation != "isometric" && orientation != "oblique") {
    return InvalidArgument(
        "orientation: must be orthogonal, isometric, oblique, staggered or hexagonal, got {}",
        Quoted(orientation));
  }
  const Result<Pixel> tile = PixelOf(map, "tilewidth", "tileheight");
  if (!tile) return Forward(tile);
  const Result<double> rows = NumberOrZero(map, "height");
  if (!rows) return Forward(rows);
  if (tile->x <= 0 || tile->y <= 0) {
    return InvalidArgument("tilewidth and tileheight: must be positive, got {} and {}", tile->x,
                           tile->y);
  }
  if (orientation == "isometric") {
    return Projection{true, tile->x / tile->y / 2, *rows * tile->x / 2, {}};
  }
  const Result<Pixel> skew = PixelOf(map, "skewx", "skewy");
  if (!skew) return Forward(skew);
  return Projection{.shear = {skew->x / tile->y, skew->y / tile->x}};
}

int LineOf(const JsonDocument& element) { return IndexOf(element, "line").value_or(0); }

// As in `line 7: object 3 ("patrol")`.
std::string Label(std::string_view kind, const JsonDocument& element) {
  std::string label(kind);
  if (LineOf(element) > 0) label = fmt::format("line {}: {}", LineOf(element), kind);
  if (const Result<int> id = IndexOf(element, "id")) label += fmt::format(" {}", *id);
  const std::string name(TextOf(element, "name"));
  return name.empty() ? label : fmt::format("{} ({})", label, Quoted(name));
}

Result<JsonDocument> ParseSideFile(const FilePath& path) {
  const Result<std::string> bytes = ReadSideFile(path);
  if (!bytes) return Forward(bytes);
  const Result<std::string> text = DecodeText(*bytes);
  if (!text) return Forward(text);
  if (!Trim(*text).starts_with('<')) return ParseJson(*text);
  const Result<XmlDocument> xml = XmlDocument::Parse(*text);
  if (!xml) return Forward(xml);
  return TiledXmlAsJson(*xml);
}

// What an object takes from the layer and the groups that it is in.
struct Surroundings {
  Pixel offset;
  TiledProperties properties;
};

// A named point object.
struct Spot {
  NamedPoint point;
  TiledProperties properties;
  std::string label;
  bool is_on_a_path = false;
};

class TiledReader {
 public:
  explicit TiledReader(FilePath path) : path_(std::move(path)) {}

  Result<> ReadProject() {
    const std::optional<FilePath> path = FindTiledProject(path_);
    if (!path) return {};
    Result<JsonDocument> project = ParseSideFile(*path);
    if (!project) return Forward(project, "project " + Quoted(path->string()));
    project_ = std::move(*project);
    return {};
  }

  Result<> ReadMap(const JsonDocument& map) {
    const Result<Projection> projection = ProjectionOf(map);
    if (!projection) return Forward(projection);
    projection_ = *projection;
    if (auto read = ReadLayers(map, {{projection_.origin_x, 0}}); !read) return read;
    if (auto marked = MarkSpots(); !marked) return marked;
    NameRepeatsById();
    if (projection_.is_isometric && !imported_.assets.empty()) {
      imported_.notes.emplace_back("the map is isometric, so paths are in its pixels as drawn");
    }
    for (const JsonDocument& tileset : MemberOf(map, "tilesets")) {
      if (auto read = ReadTilesetOfMap(tileset); !read) return read;
    }
    return {};
  }

  // `folder` goes before each name. A side file's lines are not the map's, so they are not kept.
  Result<> ReadTileset(const JsonDocument& tileset, const std::string& folder, bool keep_lines) {
    const JsonDocument& tiles = MemberOf(tileset, "tiles");
    for (auto tile = tiles.begin(); tile != tiles.end(); ++tile) {
      collision_shapes_ += MemberOf(MemberOf(*tile, "objectgroup"), "objects").size();
      const JsonDocument& frames = MemberOf(*tile, "animation");
      if (frames.empty()) continue;
      // Before Tiled 1.2, tiles were listed by their id.
      const Result<int> id =
          IndexOf(tiles.is_object() ? JsonDocument{{"id", tile.key()}} : *tile, "id");
      if (!id) return Forward(id, Label("tile", *tile));
      Result<v1::FrameTrack> track = ReadAnimation(frames);
      if (!track) return Forward(track, Label("tile", *tile));
      const std::string name = fmt::format("{}/tile_{}", folder, *id);
      *Add(name, keep_lines ? LineOf(*tile) : 0).mutable_frame_track() = std::move(*track);
      if (auto given = Give(WithOwn({}, *tile, *tile), Label("tile", *tile)); !given) return given;
    }
    return {};
  }

  Imported Finish() && {
    if (other_objects_ > 0) {
      imported_.notes.push_back(
          fmt::format("skipped the objects that are no polyline or polygon: {}", other_objects_));
    }
    if (collision_shapes_ > 0) {
      imported_.notes.push_back(
          fmt::format("skipped the collision shapes of tiles: {}", collision_shapes_));
    }
    return std::move(imported_);
  }

 private:
  v1::Asset& Add(const std::string& name, int line) {
    imported_.lines.push_back(line);
    imported_.assets.emplace_back().set_name(name);
    return imported_.assets.back();
  }

  Result<> Spend(size_t items) {
    items_ += items;
    internal::Hold(items * 2 * sizeof(v1::SplinePoint));
    if (items_ <= kMostItems) return {};
    return InvalidArgument("the file has over {} points, frames and properties", kMostItems);
  }

  Result<> Spend(const TiledProperties& properties) {
    constexpr size_t kBytesOfItem = 32;
    size_t items = 0;
    for (const auto& [name, property] : properties) {
      items += 1 + (name.size() + property.text.size()) / kBytesOfItem;
    }
    return Spend(items);
  }

  // Lays the properties of an object's class, its template and itself over `properties`.
  [[nodiscard]] TiledProperties WithOwn(TiledProperties properties, const JsonDocument& object,
                                        const JsonDocument& model) const {
    const std::string_view name = TiledClassOf(TiledClassOf(object).empty() ? model : object);
    if (!name.empty()) properties["class"] = {std::string(name)};
    AddClassDefaults(project_, name, properties);
    if (&model != &object) AddTiledProperties(project_, model, properties);
    AddTiledProperties(project_, object, properties);
    return properties;
  }

  // Gives `properties` to the newest asset.
  Result<> Give(const TiledProperties& properties, std::string_view label) {
    for (const std::string& note : ApplyTiledProperties(properties, imported_.assets.back())) {
      imported_.notes.push_back(fmt::format("{}: {}", label, note));
    }
    return Spend(properties);
  }

  // Every asset so far is a path.
  Result<> MarkSpots() {
    std::stable_sort(spots_.begin(), spots_.end(), [](const Spot& a, const Spot& b) {
      return a.point.position[0] < b.point.position[0];
    });
    std::vector<NamedPoint> points;
    points.reserve(spots_.size());
    for (const Spot& spot : spots_) points.push_back(spot.point);
    for (v1::Asset& asset : imported_.assets) {
      constexpr size_t kComparisonsOfItem = 256;
      size_t work = 0;
      for (const size_t i : MarkPointsOn(points, kMarkerReach, *asset.mutable_spline(), work)) {
        Spot& spot = spots_[i];
        spot.is_on_a_path = true;
        work += kComparisonsOfItem;
        if (auto spent = Spend(spot.properties); !spent) return spent;
        for (const auto& [name, property] : spot.properties) {
          asset.mutable_labels()->insert({spot.point.name + '.' + name, property.text});
        }
      }
      if (auto spent = Spend(work / kComparisonsOfItem); !spent) return spent;
    }
    const auto is_stray = [](const Spot& spot) { return !spot.is_on_a_path; };
    if (const auto count = std::count_if(spots_.begin(), spots_.end(), is_stray); count > 0) {
      imported_.notes.push_back(
          fmt::format("{}: skipped a point that is not within {} pixels of a path{}",
                      std::find_if(spots_.begin(), spots_.end(), is_stray)->label, kMarkerReach,
                      count > 1 ? fmt::format(" (and {} more)", count - 1) : ""));
    }
    return {};
  }

  const Result<JsonDocument>& SideFile(const std::string& reference) {
    const auto [entry, is_new] = side_files_.try_emplace(reference);
    if (is_new) entry->second = ParseSideFile(SideFilePath(path_, reference));
    return entry->second;
  }

  Result<> ReadTilesetOfMap(const JsonDocument& entry) {
    const std::string source(TextOf(entry, "source"));
    if (source.empty()) return ReadTileset(entry, std::string(TextOf(entry, "name")), true);
    const Result<JsonDocument>& tileset = SideFile(source);
    const std::string label = "tileset " + Quoted(source);
    if (!tileset && tileset.error().code == ErrorCode::kNotFound) {
      imported_.notes.push_back(label + " is missing, so any animations in it are skipped");
      return {};
    }
    if (!tileset) return Forward(tileset, label);
    const Result<> read = ReadTileset(*tileset, std::string(TextOf(*tileset, "name")), false);
    return read ? read : Forward(read, label);
  }

  Result<v1::FrameTrack> ReadAnimation(const JsonDocument& frames) {
    if (auto spent = Spend(frames.size()); !spent) return Forward(spent);
    v1::FrameTrack track;
    track.set_wrap(v1::Wrap::LOOP);
    for (const JsonDocument& entry : frames) {
      const Result<int> tile = IndexOf(entry, "tileid");
      const Result<int> duration_ms = IndexOf(entry, "duration");
      if (!tile || !duration_ms) {
        return Forward(tile ? duration_ms : tile,
                       fmt::format("animation[{}]", track.frames_size()));
      }
      v1::Frame& frame = *track.add_frames();
      frame.set_index(*tile);
      frame.set_duration_ms(std::max(*duration_ms, 1));
      // Tiled stops for good on a frame of no duration.
      if (*duration_ms == 0) {
        track.set_wrap(v1::Wrap::CLAMP);
        break;
      }
    }
    return track;
  }

  Result<> ReadLayers(const JsonDocument& parent, const Surroundings& outer) {
    for (const JsonDocument& layer : MemberOf(parent, "layers")) {
      const Result<Pixel> own = PixelOf(layer, "offsetx", "offsety");
      if (!own) return Forward(own, Label("layer", layer));
      Surroundings around{{outer.offset.x + own->x, outer.offset.y + own->y}, outer.properties};
      AddClassDefaults(project_, TextOf(layer, "class"), around.properties);
      AddTiledProperties(project_, layer, around.properties);
      if (auto spent = Spend(around.properties); !spent) return spent;
      for (const JsonDocument& object : MemberOf(layer, "objects")) {
        const Result<> read = ReadObject(object, around);
        if (!read) return Forward(read, Label("object", object));
      }
      if (auto read = ReadLayers(layer, around); !read) return read;
    }
    return {};
  }

  Result<> ReadObject(const JsonDocument& object, const Surroundings& around) {
    const std::string reference(TextOf(object, "template"));
    if (reference.empty()) return ReadShape(object, object, around);
    const Result<JsonDocument>& file = SideFile(reference);
    if (file) return ReadShape(object, MemberOf(*file, "object"), around);
    if (file.error().code != ErrorCode::kNotFound) {
      return Forward(file, "template " + Quoted(reference));
    }
    const bool has_own_shape = object.contains("polyline") || object.contains("polygon");
    imported_.notes.push_back(
        fmt::format("{}: {}, since its template {} is missing", Label("object", object),
                    has_own_shape ? "may lack its name, rotation and properties" : "skipped",
                    Quoted(reference)));
    return has_own_shape ? ReadShape(object, object, around) : Result<>();
  }

  // `object` takes from `model` what it does not set.
  Result<> ReadShape(const JsonDocument& object, const JsonDocument& model,
                     const Surroundings& around) {
    const auto holder_of = [&](const char* key) { return object.contains(key) ? &object : &model; };
    const JsonDocument& shape = *holder_of(object.contains("polyline") ? "polyline" : "polygon");
    const bool is_closed = shape.contains("polygon");
    const JsonDocument& points = MemberOf(shape, is_closed ? "polygon" : "polyline");
    const std::string name(Trim(TextOf(*holder_of("name"), "name")));
    const bool is_spot = MemberOf(*holder_of("point"), "point") == true && !name.empty() &&
                         name.size() <= kMaxNameBytes;
    if (points.is_null() && !is_spot) {
      ++other_objects_;
      return {};
    }
    const Result<Pixel> position = PixelOf(object, "x", "y");
    if (!position) return Forward(position);
    const Pixel step = projection_.OfStep(*position);
    const Pixel pivot{step.x + around.offset.x, step.y + around.offset.y};
    if (points.is_null()) {
      if (!std::isfinite(pivot.x + pivot.y)) return InvalidArgument("x and y: overflow");
      spots_.push_back(
          {{name, {pivot.x, pivot.y}}, WithOwn({}, object, model), Label("object", object)});
      return Spend(spots_.back().properties);
    }
    if (!points.is_array()) return InvalidArgument("points: must be a list, got {}", Shown(points));
    if (points.size() < 2) {
      imported_.notes.push_back(Label("object", object) + ": skipped, as it has under 2 points");
      return {};
    }
    const Result<double> degrees = NumberOrZero(*holder_of("rotation"), "rotation");
    if (!degrees) return Forward(degrees);
    Result<v1::Spline> spline = ReadPoints(points, pivot, UnitAtDegrees(*degrees));
    if (!spline) return Forward(spline);
    spline->set_closed(is_closed);

    // Maps from before Tiled 0.11 have no ids.
    const int id = IndexOf(object, "id").value_or(static_cast<int>(ids_.size()) + 1);
    ids_.push_back(id);
    *Add(name, LineOf(object)).mutable_spline() = std::move(*spline);
    return Give(WithOwn(around.properties, object, model), Label("object", object));
  }

  Result<v1::Spline> ReadPoints(const JsonDocument& points, Pixel pivot, Vec2 turn) {
    if (auto spent = Spend(points.size()); !spent) return Forward(spent);
    v1::Spline spline;
    spline.set_kind(v1::Spline::LINEAR);
    for (const JsonDocument& point : points) {
      const auto field = [&] { return fmt::format("points[{}]", spline.points_size()); };
      if (!point.is_object()) return InvalidArgument("{}: must have an x and a y", field());
      const Result<Pixel> stored = PixelOf(point, "x", "y");
      if (!stored) return Forward(stored, field());
      const Pixel step = projection_.OfStep(*stored);
      const double x = pivot.x + (step.x * turn[0] - step.y * turn[1]);
      const double y = pivot.y + (step.x * turn[1] + step.y * turn[0]);
      if (!std::isfinite(x) || !std::isfinite(y)) return InvalidArgument("{}: overflows", field());
      v1::SplinePoint& added = *spline.add_points();
      added.add_position(x);
      added.add_position(y);
    }
    return spline;
  }

  // The oldest object keeps a shared name, so copying or reordering objects renames none.
  void NameRepeatsById() {
    std::map<std::string, int> oldest;
    for (size_t i = 0; i < ids_.size(); ++i) {
      int& id = oldest.try_emplace(imported_.assets[i].name(), ids_[i]).first->second;
      id = std::min(id, ids_[i]);
    }
    for (size_t i = 0; i < ids_.size(); ++i) {
      std::string& name = *imported_.assets[i].mutable_name();
      if (!name.empty() && oldest.at(name) == ids_[i]) continue;
      if (name.empty()) name = "object";
      // A name that the author wrote is never taken by another's number.
      do {
        name += fmt::format("_{}", ids_[i]);
      } while (oldest.contains(name));
    }
  }

  FilePath path_;
  JsonDocument project_;
  Projection projection_;
  std::vector<Spot> spots_;
  Imported imported_;
  // Of the objects that made the first assets.
  std::vector<int> ids_;
  std::map<std::string, Result<JsonDocument>> side_files_;
  size_t items_ = 0;
  size_t other_objects_ = 0;
  size_t collision_shapes_ = 0;
};

}  // namespace

Result<Imported> ReadTiledJson(const JsonDocument& file, const FilePath& path,
                               const ImportOptions& /*options*/) {
  const std::string type(TextOf(file, "type"));
  if (type == "template") {
    return Fail(kNotAnAssetFile, "this is a template; import a map that uses it");
  }
  const bool is_map = type == "map" || file.contains("layers");
  if (!file.contains("tilewidth") && !file.contains("layers") && !file.contains("tiles")) {
    return Fail(kNotAnAssetFile, "it has no tilewidth, so this is not a Tiled map or tileset");
  }
  TiledReader reader(path);
  if (const Result<> read = reader.ReadProject(); !read) return Forward(read);
  const Result<> read = is_map ? reader.ReadMap(file) : reader.ReadTileset(file, "", true);
  if (!read) return Forward(read);
  return std::move(reader).Finish();
}

Result<Imported> ReadTiledXml(const XmlDocument& file, const FilePath& path,
                              const ImportOptions& options) {
  return ReadTiledJson(TiledXmlAsJson(file), path, options);
}

}  // namespace curvecast
