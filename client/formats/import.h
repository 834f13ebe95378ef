#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// The code of an import's error when the file is of no kind that holds assets, and not just broken.
inline constexpr ErrorCode kNotAnAssetFile = ErrorCode::kUnimplemented;

// Where one coordinate of the result comes from.
struct Axis {
  // 0, 1 or 2 for the file's x, y or z. Flat data has a z of 0.
  int source = 0;
  // 1 or -1, or 0 for a coordinate that is always 0.
  int sign = 1;
};

// `per` of this unit last `ms` milliseconds. Frames at 30 a second are {1000, 30}.
struct TimeUnit {
  double ms = 1;
  double per = 1;
};

// What to make of a table that has a time column as well as x and y.
enum class TableAs { kUnstated, kSpline, kTrack };

// How to find a tag's frames in a sprite sheet that may hold several sprites or layers.
enum class TagFrames { kUnstated, kByPosition, kByName };

// What a track's values are, which decides how they follow a change of axes.
enum class Quantity { kUnknown, kPosition, kScale, kOther };

struct ImportOptions {
  // A folder to put every asset in. Empty for none.
  std::string prefix;
  // The name, inside `prefix`, for a file that makes one asset. Empty means the name that the file
  // gives it, or else the file's stem.
  std::string name;
  // Makes a loop of a table of waypoints, and drops a last point that repeats the first.
  bool closed = false;
  // Names for a table's columns, by position, in place of its header: x, y, z, width_left,
  // width_right, width for both, or a channel's name; or a time column and values. "", "_", "-" and
  // "skip" pass over a column.
  std::vector<std::string> columns;
  TableAs table_as = TableAs::kUnstated;
  // For a time column whose name states no unit.
  std::optional<TimeUnit> time_unit;
  TagFrames tag_frames = TagFrames::kUnstated;
  // The coordinates of the result, as ParseAxes gives them. Empty keeps the file's.
  std::vector<Axis> axes;
  // Multiplies every length. Finite and positive.
  double scale = 1;
};

// An animation clip that a reader has found. It becomes a sequence once its tracks have names.
struct ImportedClip {
  // Relative to the file, as the names of a reader's assets are.
  std::string name;
  // All of it but its clips.
  v1::Sequence sequence;
  // The indices of the assets that it plays.
  std::vector<size_t> played;
  int line = 0;
};

struct Imported {
  // In the file's order, and then the sequences of its clips. They are well-formed, but only the
  // server checks their meaning.
  std::vector<v1::Asset> assets;
  // For people: what was assumed or skipped. Each starts with the file's path.
  std::vector<std::string> notes;
  // The line on which each of `assets` starts, or 0 where the format has no such line. A reader may
  // leave it empty.
  std::vector<int> lines;
  // One for each of `assets`, or empty if the format does not tell.
  std::vector<Quantity> quantities;
  // Only a reader leaves any here.
  std::vector<ImportedClip> clips;
};

// Reads the assets in a file, whose format is told from its content and its ending. An asset with
// no `source` gets the file's name, unless it comes from a pack. An error starts with `path`, and
// says "line N" if it has one.
[[nodiscard]] Result<Imported> ImportFile(const std::filesystem::path& path,
                                          const ImportOptions& options);

// The same for a file that is already in memory. `path` is used for names and messages, and to
// find the files that this one refers to.
[[nodiscard]] Result<Imported> ImportBytes(std::string_view bytes,
                                           const std::filesystem::path& path,
                                           const ImportOptions& options);

}  // namespace curvecast
