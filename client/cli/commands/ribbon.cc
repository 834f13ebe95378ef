// The command that bakes the edges and meshes of roads.
#include <span>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/export_format.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/output_file.h"
#include "curvecast/client/cli/output/progress.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/export/glb.h"
#include "curvecast/client/formats/export/sample_table.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kRibbonCount{"count", Flag::kCount, "N",
                            "This many cross-sections, with both ends."};
constexpr Flag kRibbonSpacing{"spacing", Flag::kNumber, "D", "Cross-sections at most D apart."};
constexpr Flag kWidth{"width", Flag::kNumber, "W",
                      "From edge to edge, half on each side. Default: the points' own widths."};
constexpr Flag kWidthLeft{"width-left", Flag::kNumber, "W", "From the spline to the left edge."};
constexpr Flag kWidthRight{"width-right", Flag::kNumber, "W", "From the spline to the right edge."};
constexpr Flag kSmoothing{"smoothing", Flag::kCount, "N",
                          "A moving average over N cross-sections on each side."};
constexpr Flag kTextureLength{"texture-length", Flag::kNumber, "D",
                              "The length of one repeat of the texture. Default: the mean width."};
constexpr Flag kRibbonOutput{
    "output", Flag::kPath, "PATH",
    "Write a file, or a file for each spline if PATH is a folder or ends in /.", 'o'};
constexpr Flag kRibbonFormat{
    "format", Flag::kText, "FORMAT",
    "csv (the edges), json or glb. Default: by the ending of --output, and glb "
    "for a folder."};

// One whole job.
struct Ribbon {
  std::string name;
  v1::BakeRibbonsResponse mesh;
};

Result<v1::RibbonJob> JobOf(const Arguments& arguments) {
  if (arguments.Has(kRibbonCount) == arguments.Has(kRibbonSpacing)) {
    return InvalidArgument("say how many cross-sections with exactly one of --count and --spacing");
  }
  v1::RibbonJob job;
  if (const auto count = arguments.Count(kRibbonCount)) job.set_count(*count);
  if (const auto spacing = arguments.Number(kRibbonSpacing)) job.set_spacing(*spacing);
  if (const auto width = arguments.Number(kWidth)) {
    if (*width < 0) return InvalidArgument("--width: must be 0 or more, got {}", *width);
    if (arguments.Has(kWidthLeft) || arguments.Has(kWidthRight)) {
      return InvalidArgument("--width: cannot go with --width-left or --width-right");
    }
    job.set_width_left(*width / 2);
    job.set_width_right(*width / 2);
  }
  if (const auto width = arguments.Number(kWidthLeft)) job.set_width_left(*width);
  if (const auto width = arguments.Number(kWidthRight)) job.set_width_right(*width);
  if (const auto length = arguments.Number(kTextureLength)) job.set_texture_length(*length);
  const uint64_t smoothing = arguments.Count(kSmoothing).value_or(0);
  if (smoothing > UINT32_MAX) {
    return InvalidArgument("--smoothing: must be at most {}, got {}", UINT32_MAX, smoothing);
  }
  job.set_smoothing(smoothing);
  return job;
}

// A row of headings, then one for each cross-section.
std::vector<Row> EdgeRows(const v1::BakeRibbonsResponse& mesh, std::string (*write)(double)) {
  const int dimensions = static_cast<int>(mesh.dimensions());
  std::vector<Row> rows = {{"distance"}};
  for (const double distance : mesh.distance()) rows.push_back({write(distance)});
  for (const bool left : {true, false}) {
    for (int axis = 0; axis < dimensions; ++axis) {
      rows[0].push_back(fmt::format("{}.{}", left ? "left" : "right", "xyz"[axis]));
    }
    const auto& edge = left ? mesh.left() : mesh.right();
    for (int i = 0; i < edge.size(); ++i) rows[1 + i / dimensions].push_back(write(edge[i]));
  }
  for (const v1::Channel& channel : mesh.channels()) {
    rows[0].push_back("channels." + channel.name());
    for (int i = 0; i < channel.values_size(); ++i) rows[1 + i].push_back(write(channel.values(i)));
  }
  return rows;
}

// Every piece has the same channels, whose values run on.
void AddPiece(v1::BakeRibbonsResponse piece, v1::BakeRibbonsResponse& mesh) {
  for (int i = 0; i < std::min(mesh.channels_size(), piece.channels_size()); ++i)
    mesh.mutable_channels(i)->MergeFrom(piece.channels(i));
  if (!mesh.channels().empty()) piece.clear_channels();
  mesh.MergeFrom(piece);
}

std::string JsonList(const google::protobuf::RepeatedField<double>& numbers) {
  std::vector<std::string> items;
  for (const double number : numbers) items.push_back(JsonNumber(number));
  return JsonArray(items);
}

// An array of arrays of `width` numbers.
template <typename Numbers>
std::string JsonGroups(const Numbers& numbers, int width) {
  std::vector<std::string> groups;
  std::vector<std::string> group;
  for (const auto number : numbers) {
    group.push_back(JsonNumber(number));
    if (std::ssize(group) < width) continue;
    groups.push_back(JsonArray(group));
    group.clear();
  }
  return JsonArray(groups);
}

std::string ToJson(std::span<const Ribbon> ribbons) {
  std::vector<std::string> objects;
  for (const auto& [name, mesh] : ribbons) {
    const int dimensions = static_cast<int>(mesh.dimensions());
    JsonMembers channels;
    for (const v1::Channel& channel : mesh.channels())
      channels.emplace_back(channel.name(), JsonList(channel.values()));
    JsonMembers members = {{"name", JsonString(name)},
                           {"distance", JsonList(mesh.distance())},
                           {"left", JsonGroups(mesh.left(), dimensions)},
                           {"right", JsonGroups(mesh.right(), dimensions)},
                           {"normals", JsonGroups(mesh.normals(), 3)},
                           {"uvs", JsonGroups(mesh.uvs(), 2)},
                           {"triangles", JsonGroups(mesh.triangles(), 3)}};
    if (!channels.empty()) members.emplace_back("channels", JsonObject(channels));
    objects.push_back(JsonObject(members));
  }
  return JsonObject({{"revision", std::to_string(ribbons.front().mesh.stamp().revision())},
                     {"ribbons", JsonArray(objects)}}) +
         '\n';
}

Result<std::string> Encode(std::span<const Ribbon> ribbons, ExportFormat format) {
  if (format == ExportFormat::kJsonText) return ToJson(ribbons);
  if (format == ExportFormat::kGlb) {
    GlbWriter writer;
    for (const auto& [name, mesh] : ribbons) {
      if (auto added = writer.AddRibbon(name, mesh); !added) return Forward(added);
    }
    return writer.Finish();
  }
  std::string text;
  for (const auto& [name, mesh] : ribbons) {
    if (format == ExportFormat::kCsv) {
      const std::vector<Row> rows = EdgeRows(mesh, JsonNumber);
      text += CsvHeader(rows[0]);
      for (const Row& row : std::span(rows).subspan(1)) text += Join(row, ",") + '\n';
      continue;
    }
    if (!text.empty()) text += '\n';
    if (ribbons.size() > 1) text += Table({{name}});
    text += Table(EdgeRows(mesh, Readable));
  }
  return text;
}

Result<> Deliver(const Arguments& arguments, std::span<const Ribbon> ribbons, ExportFormat format) {
  const std::filesystem::path output = OutputPath(arguments, kRibbonOutput);
  if (output.empty()) return Encode(ribbons, format).and_then(Print);
  const bool to_folder = MeansFolder(output);
  const size_t per_file = to_folder ? 1 : ribbons.size();
  std::vector<std::string> assets;
  for (size_t i = 0; i < ribbons.size(); i += per_file) {
    const auto bytes = Encode(ribbons.subspan(i, per_file), format);
    if (!bytes) return Forward(bytes);
    const auto file = to_folder ? PathInFolder(output, ribbons[i].name, EndingOf(format)) : output;
    if (!file) return Forward(file);
    if (auto written = WriteOutputFile(*file, *bytes); !written) return written;
    for (const auto& [name, mesh] : ribbons.subspan(i, per_file)) {
      assets.push_back(JsonObject({{"name", JsonString(name)},
                                   {"file", JsonString(AsUtf8(file->string()))},
                                   {"count", std::to_string(mesh.total())}}));
    }
    PrintAside(fmt::format("wrote {}", Quoted(file->string())));
  }
  if (!arguments.Has(kJson)) return {};
  return PrintJson({{"revision", std::to_string(ribbons.front().mesh.stamp().revision())},
                    {"assets", JsonArray(assets)}});
}

Result<> RunRibbon(const Arguments& arguments) {
  auto job = JobOf(arguments);
  if (!job) return Forward(job);
  const auto format =
      ChooseFormat(arguments, kRibbonOutput, kRibbonFormat,
                   {ExportFormat::kGlb, ExportFormat::kCsv, ExportFormat::kJsonText});
  if (!format) return Forward(format);
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto found = source->TargetsOf(arguments, *moment, IsPathKind);
  if (!found) return Forward(found);
  const bool to_folder = MeansFolder(OutputPath(arguments, kRibbonOutput));
  if (*format == ExportFormat::kCsv && found->names.size() > 1 && !to_folder) {
    return InvalidArgument("a CSV file holds one ribbon, not {}; give a folder with --output DIR/",
                           found->names.size());
  }

  v1::BakeRibbonsRequest request;
  *request.mutable_moment() = *moment;
  std::vector<Ribbon> ribbons;
  for (size_t i = 0; i < found->targets.size(); ++i) {
    *job->mutable_target() = found->targets[i];
    *request.add_jobs() = *job;
    ribbons.push_back({found->names[i], {}});
  }
  ProgressLine progress(/*prints_meanwhile=*/false);
  const auto baked = source->BakeRibbons(request, [&](const auto& piece) -> Result<> {
    if (piece.job() >= ribbons.size()) {
      return Fail(ErrorCode::kInternal, "got a piece of job {}, which was not asked for",
                  piece.job());
    }
    progress.Show("Baking", piece, ribbons.size());
    AddPiece(piece, ribbons[piece.job()].mesh);
    return {};
  });
  progress.Wipe();
  if (!baked) return found->files.Locate(baked.error());
  return Deliver(arguments, ribbons, *format);
}

}  // namespace

Command RibbonCommand() {
  return {.name = "ribbon",
          .summary = "Bake the edges and the mesh of a road along a spline or a route.",
          .details =
              "A table and CSV hold the left and right edges. JSON and GLB hold a triangle mesh "
              "with normals and texture coordinates. All hold the channels. Corners are mitred, "
              "the inner edge of a tight "
              "bend does not fold over, and a closed spline has no seam.",
          .words = {"NAME..."},
          .flags = WithTargetFlags({kRibbonCount, kRibbonSpacing, kWidth, kWidthLeft, kWidthRight,
                                    kSmoothing, kTextureLength, kRibbonOutput, kRibbonFormat,
                                    kRecursive}),
          .examples = {"ribbon circuit --spacing 2 -o circuit.glb",
                       "ribbon lane --count 200 --width 8 --smoothing 3 -o edges.csv",
                       "ribbon -r roads --pack level.pack --spacing 1 -o meshes/"},
          .run = RunRibbon};
}

}  // namespace curvecast::cli
