#include "curvecast/client/cli/input/import_flags.h"

#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/client/formats/import/csv/keyframe_columns.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kClosed{"closed", Flag::kSwitch, "",
                       "Make loops of CSV waypoints, and of SVG and Phaser paths."};
constexpr Flag kColumns{"columns", Flag::kTexts, "A,B",
                        "What the columns of a CSV file hold, in order: x, y, z, width_left, "
                        "width_right, a name for a channel or markers, or time and values; _ skips "
                        "one. Default: what the header says, or else x,y."};
constexpr Flag kFileColumns{"file-columns", Flag::kTexts, "A,B",
                            "What the columns of a CSV --file hold, as put's --columns."};
constexpr Flag kFileAxes{"file-axes", Flag::kTexts, "A,B,C",
                         "What x, y and z of the --file become, as put's --axes."};
constexpr Flag kAxes{"axes", Flag::kTexts, "A,B,C",
                     "What x, y and z become, as in x,0,-y. z-up takes a flat circuit or a Z-up "
                     "file into a Y-up world without mirroring, and y-down is x,-y."};
constexpr Flag kScale{"scale", Flag::kNumber, "FACTOR", "Multiply every length in a file by this."};
constexpr Flag kTimeUnit{"time-unit", Flag::kText, "UNIT",
                         "Of a CSV time column that states none: s, ms, us, ns, min, or a frame "
                         "rate such as 30fps."};
constexpr Flag kAs{"as", Flag::kText, "KIND",
                   "What CSV with both a time and x and y makes: spline or track."};
constexpr Flag kTagFrames{"tag-frames", Flag::kText, "WAY",
                          "How to find a tag's frames in a sheet that seems to hold several "
                          "sprites: by name, or by position."};

Result<ImportOptions> OptionsOf(const Arguments& arguments, const Flag& columns_flag,
                                const Flag& axes_flag) {
  ImportOptions options{.closed = arguments.Has(kClosed),
                        .columns = arguments.Texts(columns_flag),
                        .scale = arguments.Number(kScale).value_or(1)};
  if (options.scale <= 0) {
    return InvalidArgument("--scale: must be positive, got {}; to mirror, use --{}", options.scale,
                           axes_flag.name);
  }
  if (arguments.Has(axes_flag)) {
    auto axes = ParseAxes(arguments.Texts(axes_flag));
    if (!axes) return Forward(axes, fmt::format("--{}", axes_flag.name));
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
    const auto choice = Choose(kAs, arguments.Text(kAs), {"spline", "track"});
    if (!choice) return Forward(choice);
    options.table_as = *choice == 0 ? TableAs::kSpline : TableAs::kTrack;
  }
  if (arguments.Has(kTagFrames)) {
    const auto choice = Choose(kTagFrames, arguments.Text(kTagFrames), {"name", "position"});
    if (!choice) return Forward(choice);
    options.tag_frames = *choice == 0 ? TagFrames::kByName : TagFrames::kByPosition;
  }
  return options;
}

}  // namespace

std::vector<Flag> WithImportFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kClosed, kColumns, kAxes, kScale, kTimeUnit, kAs, kTagFrames});
  return flags;
}

Result<ImportOptions> ImportOptionsOf(const Arguments& arguments) {
  return OptionsOf(arguments, kColumns, kAxes);
}

std::vector<Flag> WithFileImportFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kClosed, kFileColumns, kFileAxes, kScale, kTimeUnit, kAs, kTagFrames});
  return flags;
}

Result<ImportOptions> FileImportOptionsOf(const Arguments& arguments) {
  return OptionsOf(arguments, kFileColumns, kFileAxes);
}

}  // namespace curvecast::cli
