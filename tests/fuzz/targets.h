#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// A format to fuzz. Its seeds are in seeds/NAME.
struct FuzzTarget {
  std::string_view name;
  std::string_view file_name;
};

inline constexpr FuzzTarget kFuzzTargets[] = {
    {"aseprite", "sheet.json"},
    {"assets", "assets.json"},
    {"glb", "model.glb"},
    {"gltf", "model.gltf"},
    {"pack", "level.pack"},
    {"phaser", "path.json"},
    {"svg", "drawing.svg"},
    {"table", "table.csv"},
    {"tiled-json", "map.tmj"},
    {"tiled-xml", "map.tmx"},
    {"godot", "level.tscn"},
    {"unity", "clip.anim"},
    {"tiled-project", "project/map.tmx"},
};

// What follows this in an input is the content of every file that the rest refers to, wherever the
// reference points. So side files are fuzzed too, and no input reaches the disk.
inline constexpr std::string_view kSideFileMark = "\n--side file--\n";

// Imports `input` as a file of the target's format. A pack's input is its message alone, since a
// fuzzer would never get past the checksum. Aborts if the result breaks a promise of ImportBytes.
[[nodiscard]] Result<Imported> RunFuzzTarget(const FuzzTarget& target, std::string_view input);

}  // namespace curvecast
