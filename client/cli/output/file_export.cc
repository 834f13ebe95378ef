#include "curvecast/client/cli/output/file_export.h"

#include <set>

#include "curvecast/client/cli/catalog/local_copy.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/output_file.h"
#include "curvecast/client/cli/output/sampled_animation.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/formats/export/godot_curve.h"
#include "curvecast/client/formats/export/svg_paths.h"

namespace curvecast::cli {
namespace {

struct ExportedAsset {
  v1::Asset spec;
  v1::BakeJob job;
  // Where it went, and as how many of what.
  std::string file;
  uint64_t count = 0;
  const char* unit = "";
};

Result<> CheckSuits(ExportFormat format, const v1::Asset& spec) {
  const bool is_path = spec.has_spline() || spec.has_route();
  if (format != ExportFormat::kGlb) {
    if (is_path) return {};
    return InvalidArgument("{}: a {} file holds a spline or a route, got a {}",
                           AssetLabel(spec.name()), EndingOf(format), KindOf(spec).name);
  }
  if (!is_path && !spec.has_clock() && !spec.has_camera_rig()) return {};
  return InvalidArgument(
      "{}: a GLB animation needs a track or a mover, or a frame track, a dolly or a sequence{}",
      AssetLabel(spec.name()),
      is_path ? fmt::format("; put a mover on this {}", KindOf(spec).name) : "");
}

// The folder that all of them are in, with its slash.
std::string SharedFolder(std::span<const ExportedAsset> assets) {
  std::string folder = assets[0].spec.name();
  const auto is_inside = [&](const ExportedAsset& each) {
    return each.spec.name().starts_with(folder);
  };
  do {
    folder.pop_back();
    folder.resize(folder.rfind('/') + 1);
  } while (!std::ranges::all_of(assets, is_inside));
  return folder;
}

class FileExporter {
 public:
  FileExporter(const Source& source, v1::Moment moment, const FileExport& options)
      : source_(source),
        moment_(std::move(moment)),
        options_(options),
        file_each_(!options.output.empty() && MeansFolder(options.output)) {}

  // Pins the revision, and fetches all that is to be worked out here.
  Result<> Gather(const Targets& found, const v1::BakeRequest& request) {
    v1::GetRequest get;
    *get.mutable_moment() = moment_;
    for (const v1::Target& target : found.targets) {
      if (target.has_name()) get.add_names(target.name());
    }
    const auto got = get.names().empty() ? v1::GetResponse() : source_.Get(get);
    if (!got) return Forward(got);
    if (!get.names().empty()) moment_.set_revision(got->stamp().revision());
    auto stored = got->assets().begin();
    for (const v1::BakeJob& job : request.jobs()) {
      const v1::Asset& spec = job.target().has_name() ? (stored++)->spec() : job.target().asset();
      const Result<> suits = CheckSuits(options_.format, spec);
      if (suits) assets_.push_back({spec, job});
      if (!suits && !options_.takes_all) return Forward(suits);
    }
    if (assets_.empty()) return Fail(ErrorCode::kNotFound, "no assets of a kind that fits");
    if (options_.takes_all && !file_each_) DropWhatSequencesPlay();
    std::vector<std::string> names;
    for (const ExportedAsset& each : assets_) {
      if (!IsKeyedBySamples(each.spec, each.job)) names.push_back(each.spec.name());
    }
    return LocalCopy(source_, found.files.assets(), names, moment_)
        .map([&](const SnapshotPtr& copy) { local_ = copy; });
  }

  Result<> Write() {
    const size_t step = file_each_ ? 1 : assets_.size();
    for (size_t first = 0; first < assets_.size(); first += step) {
      const auto group = std::span(assets_).subspan(first, step);
      const Result<std::string> bytes =
          options_.format == ExportFormat::kGlb ? GlbOf(group) : CurvesOf(group);
      if (!bytes) return Forward(bytes);
      if (options_.output.empty()) return Print(*bytes);
      const auto file = file_each_ ? PathInFolder(options_.output, group[0].spec.name(),
                                                  EndingOf(options_.format))
                                   : options_.output;
      if (!file) return Forward(file);
      if (auto written = WriteOutputFile(*file, *bytes); !written) return written;
      for (ExportedAsset& each : group) each.file = AsUtf8(file->string());
    }
    return Report();
  }

 private:
  void DropWhatSequencesPlay() {
    std::set<std::string> played;
    for (const ExportedAsset& each : assets_) {
      for (const v1::Clip& clip : each.spec.sequence().clips())
        played.insert(ResolveReference(each.spec.name(), clip.asset()));
    }
    std::erase_if(assets_, [&](const ExportedAsset& each) {
      return !each.spec.has_sequence() && played.contains(each.spec.name());
    });
  }

  Result<std::string> GlbOf(std::span<ExportedAsset> group) {
    GlbWriter writer;
    ProgressLine progress(/*prints_meanwhile=*/false);
    uint64_t samples = 0;
    for (ExportedAsset& each : group) {
      v1::BakeRequest request;
      *request.mutable_moment() = moment_;
      *request.add_jobs() = each.job;
      const bool is_sampled = IsKeyedBySamples(each.spec, each.job);
      const Result<uint64_t> added =
          is_sampled ? AddSampledAnimation(source_, request, each.spec, samples, progress, writer)
                     : writer.AddKeys(*local_, each.spec.name(), each.job);
      if (!added) return Forward(added);
      samples += each.count = *added;
      each.unit = is_sampled ? "sample" : "key";
    }
    return writer.Finish();
  }

  Result<std::string> CurvesOf(std::span<ExportedAsset> group) {
    const bool is_svg = options_.format == ExportFormat::kSvg;
    if (!is_svg && group.size() > 1) {
      return InvalidArgument(
          "a .tres file holds one curve, and there are {}; give a folder with "
          "--output DIR/ --format tres",
          group.size());
    }
    const size_t folder_size = SharedFolder(group).size();
    std::vector<SvgPath> paths;
    for (ExportedAsset& each : group) {
      const std::string label = AssetLabel(each.spec.name());
      const Result<AssetPtr>& compiled = local_->Find(each.spec.name())->Compiled();
      if (!compiled) return Forward(compiled);
      const PathAsset& path = *(*compiled)->as_path();
      if (is_svg && path.dimensions() != 2) {
        return InvalidArgument("{}: SVG holds 2 dimensions, and this has {}; `plot` draws any",
                               label, path.dimensions());
      }
      Result<CubicChain> chain = CubicChainOf(
          path, each.job.has_tolerance() ? std::optional(each.job.tolerance()) : std::nullopt);
      if (!chain) return Forward(chain, label);
      NoteLosses(label, path, *chain);
      each.count = chain->links.size();
      each.unit = "segment";
      if (!is_svg) return WriteGodotCurve(path, *chain);
      paths.push_back({each.spec.name().substr(folder_size), std::move(*chain)});
    }
    return WriteSvgPaths(paths);
  }

  static void NoteLosses(const std::string& label, const PathAsset& path, const CubicChain& chain) {
    if (chain.tolerance) {
      PrintAside(fmt::format("note: {}: is above degree 3, so cubics follow it to within {:.3g}",
                             label, *chain.tolerance));
    }
    if (!path.markers().empty() || !path.channels().empty() ||
        path.usual_columns().Has(v1::Samples::WIDTH_LEFT)) {
      PrintAside(fmt::format("note: {}: the format has no widths, channels or markers", label));
    }
  }

  [[nodiscard]] Result<> Report() const {
    std::vector<std::string> entries;
    entries.reserve(assets_.size());
    for (const ExportedAsset& each : assets_) {
      entries.push_back(options_.json
                            ? JsonObject({{"name", JsonString(each.spec.name())},
                                          {"file", JsonString(each.file)},
                                          {"count", std::to_string(each.count)}})
                            : fmt::format("{}: {} of {}\n", Printable(each.file),
                                          Counted(each.count, each.unit), each.spec.name()));
    }
    if (!options_.json) return Print(Join(entries, ""));
    return PrintJson(
        {{"revision", std::to_string(moment_.revision())}, {"assets", JsonArray(entries)}});
  }

  const Source& source_;
  v1::Moment moment_;
  const FileExport& options_;
  bool file_each_;
  std::vector<ExportedAsset> assets_;
  SnapshotPtr local_;
};

}  // namespace

Result<> ExportFiles(const Source& source, const Targets& found, const v1::BakeRequest& request,
                     const FileExport& options) {
  FileExporter exporter(source, request.moment(), options);
  return exporter.Gather(found, request).and_then([&] { return exporter.Write(); });
}

}  // namespace curvecast::cli
