#include "curvecast/client/cli/import_flags.h"

#include "curvecast/client/formats/import/axes.h"
#include "curvecast/client/formats/import/keyframe_columns.h"
#include "curvecast/core/world/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kAxes{"axes", Flag::kTexts, "A,B,C",
                     "What x, y and z become, as in x,0,-y. z-up takes a flat circuit or a Z-up "
                     "file into a Y-up world without mirroring, and y-down is x,-y."};
constexpr Flag kScale{"scale", Flag::kNumber, "FACTOR", "Multiply every length by this."};
constexpr Flag kTimeUnit{"time-unit", Flag::kText, "UNIT",
                         "Of a CSV time column that states none: s, ms, us, ns, min, or a frame "
                         "rate such as 30fps."};
constexpr Flag kAs{"as", Flag::kText, "KIND",
                   "What CSV with both a time and x and y makes: path or track."};
constexpr Flag kTagFrames{"tag-frames", Flag::kText, "WAY",
                          "How to find a tag's frames in a sheet that seems to hold several "
                          "sprites: by name, or by position."};

}  // namespace

std::vector<Flag> WithImportFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kAxes, kScale, kTimeUnit, kAs, kTagFrames});
  return flags;
}

Result<ImportOptions> ImportOptionsOf(const Arguments& arguments) {
  ImportOptions options{.scale = arguments.Number(kScale).value_or(1)};
  if (options.scale <= 0) {
    return InvalidArgument("--scale: must be positive, got {}; to mirror, use --axes",
                           options.scale);
  }
  if (arguments.Has(kAxes)) {
    auto axes = ParseAxes(arguments.Texts(kAxes));
    if (!axes) return Forward(axes, "--axes");
    options.axes = std::move(*axes);
  }
  if (arguments.Has(kTimeUnit)) {
    options.time_unit = ParseTimeUnit(arguments.Text(kTimeUnit));
    if (!options.time_unit) {
      return InvalidArgument(
          "--time-unit: must be s, ms, us, ns, min or a frame rate such as 30fps, got {}",
          Quoted(arguments.Text(kTimeUnit)));
    }
  }
  if (arguments.Has(kAs)) {
    const auto choice = Choose(kAs, arguments.Text(kAs), {"path", "track"});
    if (!choice) return Forward(choice);
    options.table_as = *choice == 0 ? TableAs::kPath : TableAs::kTrack;
  }
  if (arguments.Has(kTagFrames)) {
    const auto choice = Choose(kTagFrames, arguments.Text(kTagFrames), {"name", "position"});
    if (!choice) return Forward(choice);
    options.tag_frames = *choice == 0 ? TagFrames::kByName : TagFrames::kByPosition;
  }
  return options;
}

}  // namespace curvecast::cli
