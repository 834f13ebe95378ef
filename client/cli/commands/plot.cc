#include "curvecast/client/formats/export/plot.h"

#include "curvecast/client/cli/catalog/local_copy.h"
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/export_format.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/output_file.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kPlotOutput{
    "output", Flag::kPath, "PATH",
    "The file to write, or a folder for a file per asset. Default: standard output.", 'o'};
constexpr Flag kPlane{
    "plane", Flag::kText, "AB",
    "The axes of a 3D path to show: xy, xz (from above) or zy. Default: its two largest."};
constexpr Flag kYDown{"y-down", Flag::kSwitch, "",
                      "Draw y downwards, as on a screen. Default: as the label y says."};

Result<PlotOptions> OptionsOf(const Arguments& arguments) {
  PlotOptions options{.y_down = arguments.Has(kYDown)};
  if (!arguments.Has(kPlane)) return options;
  constexpr std::array<int, 2> kPairs[] = {{0, 1}, {0, 2}, {2, 1}};
  const auto chosen = Choose(kPlane, arguments.Text(kPlane), {"xy", "xz", "zy"});
  if (!chosen) return Forward(chosen);
  options.axes = kPairs[*chosen];
  return options;
}

// As the label `y` of a path, a mover, a sequence or a rig says, or else that of the path under it.
bool PointsDown(const Snapshot& assets, const std::string& name) {
  const auto is_ground = [](const Reference& each) {
    return each.kind == v1::Asset::kSpline || each.kind == v1::Asset::kMover;
  };
  for (const Entry* entry = assets.Find(name).get(); entry != nullptr;) {
    const v1::Asset& spec = entry->spec();
    if (spec.has_track() || spec.has_frame_track() || !entry->Compiled()) break;
    if (spec.labels().contains("y")) return spec.labels().at("y") == "down";
    const auto ground = std::ranges::find_if(entry->references(), is_ground);
    entry = ground == entry->references().end() ? nullptr : assets.Find(ground->target).get();
  }
  return false;
}

Result<> RunPlot(const Arguments& arguments) {
  if (arguments.Has(kJson)) return InvalidArgument("--json: a plot is SVG");
  const auto options = OptionsOf(arguments);
  if (!options) return Forward(options);
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto found =
      source->TargetsOf(arguments, *moment, [](std::string_view kind) { return kind != "clock"; });
  if (!found) return Forward(found);
  const std::filesystem::path output = OutputPath(arguments, kPlotOutput);
  const bool to_folder = !output.empty() && MeansFolder(output);
  const std::string ending = Lower(output.extension().string());
  if (!to_folder && !ending.empty() && ending != ".svg") {
    return InvalidArgument("--output: a plot is SVG, so {} must end in .svg, or in / for a folder",
                           Quoted(output.string()));
  }
  if (found->names.size() > 1 && !to_folder) {
    return InvalidArgument("there are {} assets; give a folder with --output DIR/",
                           found->names.size());
  }
  const auto assets = LocalCopy(*source, {}, found->names, *moment);
  if (!assets) return Forward(assets);

  for (const std::string& name : found->names) {
    PlotOptions own = *options;
    own.y_down = own.y_down || PointsDown(**assets, name);
    const auto chart = Plot(**assets, name, own);
    if (!chart) return found->files.Locate(chart.error());
    if (output.empty()) return Print(WriteSvg(*chart));
    const auto file = to_folder ? PathInFolder(output, name, ".svg") : output;
    if (!file) return Forward(file);
    if (auto written = WriteOutputFile(*file, WriteSvg(*chart)); !written) return written;
  }
  return {};
}

}  // namespace

Command PlotCommand() {
  return {.name = "plot",
          .summary = "Draw assets as SVG pictures.",
          .details =
              "A spline or a route is drawn to scale, with its points, junctions, markers, width "
              "and ticks at even distances. A mover has ticks at even times, and a dolly its lines "
              "of sight. Channels and the speed of a drive are graphs below. A track is a graph "
              "with its keys and markers. A sequence is a map of its nodes above its timeline.",
          .words = {"NAME..."},
          .flags = WithTargetFlags({kPlotOutput, kPlane, kYDown, kRecursive}),
          .examples = {"plot circuit -o circuit.svg", "plot -r level1 --y-down -o pictures/",
                       "plot --file track.csv --closed > track.svg"},
          .run = RunPlot};
}

}  // namespace curvecast::cli
