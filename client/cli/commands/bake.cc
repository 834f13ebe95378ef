// The command that bakes assets into arrays, for a terminal, a file or a folder.
#include <filesystem>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/bake_encoder.h"
#include "curvecast/client/cli/output/file_export.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/output_file.h"
#include "curvecast/client/cli/output/progress.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/sampling_flags.h"
#include "curvecast/client/formats/export/sample_table.h"

namespace curvecast::cli {
namespace {

namespace fs = std::filesystem;

constexpr Flag kCount{"count", Flag::kCount, "N", "This many samples, with both ends."};
constexpr Flag kSpacing{"spacing", Flag::kNumber, "D", "A sample every D, counted as --by says."};
constexpr Flag kFps{"fps", Flag::kNumber, "F", "F samples per second."};
constexpr Flag kTolerance{"tolerance", Flag::kNumber, "E",
                          "Few samples, with straight lines between them within E of the asset."};
constexpr Flag kNodes{"nodes-between", Flag::kCount, "N",
                      "A chain of linked nodes on a spline, with N between control points."};
constexpr Flag kOutput{"output", Flag::kPath, "PATH",
                       "Write a file, or a file for each asset if PATH is a folder or ends in /.",
                       'o'};
constexpr Flag kFormat{"format", Flag::kText, "FORMAT",
                       "csv, json, f32 (raw floats), glb, svg or tres (a Godot curve). Default: "
                       "by the ending of --output, and csv for a folder."};

bool HoldsCurves(ExportFormat format) {
  return format == ExportFormat::kSvg || format == ExportFormat::kGodot;
}

// Whether it is a table of samples.
bool HoldsSamples(ExportFormat format) {
  return format != ExportFormat::kGlb && !HoldsCurves(format);
}

Result<> CheckFlagsSuit(const Arguments& arguments, ExportFormat format) {
  for (const Flag& flag : {kSampleColumns, kSequenceNodes, kWorld}) {
    if (format == ExportFormat::kGlb && arguments.Has(flag))
      return InvalidArgument("--{}: cannot go with GLB, which holds the whole motion", flag.name);
  }
  for (const Flag& flag : {kCount, kSpacing, kFps, kNodes, kBy, kFrom, kTo, kSampleColumns, kWrap,
                           kSequenceNodes, kWorld}) {
    if (!HoldsCurves(format) || !arguments.Has(flag)) continue;
    return InvalidArgument("--{}: cannot go with {}, which holds whole curves and no samples",
                           flag.name, EndingOf(format));
  }
  return {};
}

Result<> SetDensity(const Arguments& arguments, ExportFormat format, v1::BakeJob& job) {
  int given = 0;
  for (const Flag& flag : {kCount, kSpacing, kFps, kTolerance, kNodes}) {
    given += arguments.Has(flag) ? 1 : 0;
  }
  if (given > 1 || (given == 0 && HoldsSamples(format))) {
    return InvalidArgument(
        "say how many samples with exactly one of --count, --spacing, --fps, --tolerance and "
        "--nodes-between");
  }
  if (const auto count = arguments.Count(kCount)) job.set_count(*count);
  if (const auto spacing = arguments.Number(kSpacing)) job.set_spacing(*spacing);
  if (const auto fps = arguments.Number(kFps)) job.set_fps(*fps);
  if (const auto tolerance = arguments.Number(kTolerance)) job.set_tolerance(*tolerance);
  if (const auto nodes = arguments.Count(kNodes)) {
    if (*nodes > UINT32_MAX) {
      return InvalidArgument("--nodes-between: must be at most {}, got {}", UINT32_MAX, *nodes);
    }
    job.set_nodes_between(*nodes);
  }
  return {};
}

template <bool kWithSequences>
bool IsTimed(std::string_view kind) {
  return kind == "track" || kind == "frame_track" || kind == "mover" || kind == "dolly" ||
         (kWithSequences && kind == "sequence");
}
template <bool kWithSequences>
bool Bakes(std::string_view kind) {
  return IsPathKind(kind) || IsTimed<kWithSequences>(kind);
}
bool Animates(std::string_view kind) { return IsTimed<true>(kind) && kind != "frame_track"; }
bool IsSequenceKind(std::string_view kind) { return kind == "sequence"; }

// Which kinds of asset to take from a folder.
auto KindsFor(const v1::BakeJob& job, ExportFormat format) -> bool (*)(std::string_view) {
  if (format == ExportFormat::kGlb) return Animates;
  if (HoldsCurves(format)) return IsPathKind;
  const auto is_of_nodes = [](int column) { return column >= v1::Samples::TRANSLATION; };
  if (job.world() || !job.nodes().empty() || std::ranges::any_of(job.columns(), is_of_nodes))
    return IsSequenceKind;
  const bool suits_sequences = job.columns().empty() && !job.has_tolerance();
  if (job.has_fps() || job.axis() == v1::Axis::TIME_MS)
    return suits_sequences ? IsTimed<true> : IsTimed<false>;
  if (job.has_nodes_between() || job.axis() != v1::Axis::NATURAL) return IsPathKind;
  return suits_sequences ? Bakes<true> : Bakes<false>;
}

// The headings of all the assets, from one sample of each. Pins the request to their revision.
Result<std::vector<std::string>> AllHeadings(const Source& source, v1::BakeRequest& request) {
  v1::BakeRequest trial = request;
  for (v1::BakeJob& job : *trial.mutable_jobs()) job.set_count(1);
  const std::vector<v1::Samples::Column> order = ColumnOrder(request.jobs(0));
  std::vector<std::string> headings;
  const auto tried = source.Bake(trial, [&](const v1::BakeResponse& piece) {
    request.mutable_moment()->set_revision(piece.stamp().revision());
    AddHeadings(ColumnsOf(piece.samples(), order), headings);
    return Result<>();
  });
  if (!tried) return Forward(tried);
  return headings;
}

// Sends each piece of a bake to its file, or to standard output, and tells what it wrote.
class Destination {
 public:
  Destination(fs::path output, ExportFormat format, BakeEncoder::Options all)
      : output_(std::move(output)),
        file_each_(!output_.empty() && MeansFolder(output_)),
        format_(format),
        all_(std::move(all)) {}

  Result<> Add(const v1::BakeResponse& piece) {
    if (!encoder_) {
      if (auto opened = Open(piece.job()); !opened) return opened;
    }
    if (piece.first() == 0) {
      revision_ = piece.stamp().revision();
      written_.push_back({path_, piece.total(), offset_, HeadingsOf(format_, piece, all_.order)});
    }
    if (auto added = encoder_->Add(file_each_ ? 0 : piece.job(), piece); !added) return added;
    if (!EndsJob(piece) || (!file_each_ && piece.job() + 1 < all_.names.size())) return {};
    if (auto finished = std::exchange(encoder_, nullptr)->Finish(); !finished) return finished;
    return file_ ? file_->Commit() : Result<>();
  }

  [[nodiscard]] Result<> Report(bool json) const {
    if (output_.empty()) return {};
    std::vector<std::string> entries;
    entries.reserve(written_.size());
    for (size_t i = 0; i < written_.size(); ++i) entries.push_back(json ? AsJson(i) : AsText(i));
    if (!json) return Print(Join(entries, ""));
    return PrintJson({{"revision", std::to_string(revision_)}, {"assets", JsonArray(entries)}});
  }

 private:
  struct Written {
    std::string file;
    uint64_t count;
    uint64_t offset;
    std::vector<std::string> headings;
  };

  Result<> Open(size_t job) {
    BakeEncoder::Options options{.order = all_.order};
    Result<fs::path> path = output_;
    if (file_each_) {
      options.names = {all_.names.at(job)};
      path = PathInFolder(output_, options.names[0], EndingOf(format_));
      if (!path) return Forward(path);
    } else {
      options = all_;
    }
    if (!path->empty()) {
      auto file = OutputFile::Create(*path);
      if (!file) return Forward(file);
      file_ = std::move(*file);
    }
    path_ = AsUtf8(path->string());
    offset_ = 0;
    options.write = [this](std::string_view bytes) {
      offset_ += bytes.size();
      return file_ ? file_->Write(bytes) : Print(bytes);
    };
    encoder_ = BakeEncoder::Create(format_, std::move(options));
    return {};
  }

  [[nodiscard]] std::string AsText(size_t i) const {
    const Written& each = written_[i];
    std::string text = fmt::format("{}: {} of {}\n", Printable(each.file),
                                   Counted(each.count, "sample"), all_.names[i]);
    if (format_ != ExportFormat::kFloats) return text;
    return text + fmt::format("  from byte {}, each {}: {}\n", each.offset,
                              Counted(each.headings.size(), "little-endian 32-bit float"),
                              Printable(Join(each.headings, " ")));
  }

  [[nodiscard]] std::string AsJson(size_t i) const {
    const Written& each = written_[i];
    JsonMembers members = {{"name", JsonString(all_.names[i])},
                           {"file", JsonString(each.file)},
                           {"count", std::to_string(each.count)}};
    if (format_ == ExportFormat::kFloats) {
      std::vector<std::string> layout = each.headings;
      for (std::string& heading : layout) heading = JsonString(heading);
      members.emplace_back("offset", std::to_string(each.offset));
      members.emplace_back("layout", JsonArray(layout));
    }
    return JsonObject(members);
  }

  fs::path output_;
  bool file_each_;
  ExportFormat format_;
  BakeEncoder::Options all_;

  // The file being written.
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<BakeEncoder> encoder_;
  std::string path_;
  uint64_t offset_ = 0;

  uint64_t revision_ = 0;
  std::vector<Written> written_;
};

Result<> Run(const Arguments& arguments, const Source& source, ExportFormat format,
             const std::vector<std::string>& names, v1::BakeRequest& request) {
  const fs::path output = OutputPath(arguments, kOutput);
  // A folder's output keeps its shape, however many assets it holds.
  BakeEncoder::Options options{
      .names = names, .as_list = arguments.Has(kRecursive), .order = ColumnOrder(request.jobs(0))};
  if (format == ExportFormat::kCsv && names.size() > 1 && !MeansFolder(output)) {
    auto headings = AllHeadings(source, request);
    if (!headings) return Forward(headings);
    options.headings = std::move(*headings);
  }

  Destination destination(output, format, std::move(options));
  ProgressLine progress(/*prints_meanwhile=*/output.empty());
  if (request.jobs(0).has_tolerance()) progress.Announce("Searching for samples");
  auto baked = source.Bake(request, [&](const v1::BakeResponse& piece) {
    progress.Show("Baking", piece, names.size());
    return destination.Add(piece);
  });
  progress.Wipe();
  if (!baked) return baked;
  return destination.Report(arguments.Has(kJson));
}

Result<> Bake(const Arguments& arguments) {
  using enum ExportFormat;
  const auto format =
      ChooseFormat(arguments, kOutput, kFormat, {kCsv, kJsonText, kFloats, kGlb, kSvg, kGodot});
  if (!format) return Forward(format);
  if (auto suits = CheckFlagsSuit(arguments, *format); !suits) return suits;
  v1::BakeJob job;
  if (auto set = SetDensity(arguments, *format, job); !set) return set;
  if (auto set = SetRange(arguments, job); !set) return set;
  if (auto set = SetColumnsAndWrap(arguments, job); !set) return set;

  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto found = source->TargetsOf(arguments, *moment, KindsFor(job, *format));
  if (!found) return Forward(found);
  v1::BakeRequest request;
  *request.mutable_moment() = *moment;
  for (const v1::Target& target : found->targets) {
    *job.mutable_target() = target;
    *request.add_jobs() = job;
  }
  const FileExport files{*format, OutputPath(arguments, kOutput), arguments.Has(kJson),
                         arguments.Has(kRecursive) || arguments.words().empty()};
  const auto done = HoldsSamples(*format) ? Run(arguments, *source, *format, found->names, request)
                                          : ExportFiles(*source, *found, request, files);
  if (!done) return found->files.Locate(done.error());
  return {};
}

}  // namespace

Command BakeCommand() {
  return {
      .name = "bake",
      .summary = "Give samples all along assets, or export them.",
      .details =
          "Give exactly one of --count, --spacing, --fps, --tolerance and --nodes-between. GLB, "
          "SVG and tres need none: they get exact keys and curves where they can. Samples are "
          "written as they arrive, so any number takes little memory. A file appears only once it "
          "is whole. With --recursive, the kinds of asset that do not suit the flags are passed "
          "over.",
      .words = {"NAME..."},
      .flags = WithTargetFlags({kCount, kSpacing, kFps, kTolerance, kNodes, kBy, kFrom, kTo,
                                kSampleColumns, kWrap, kSequenceNodes, kWorld, kOutput, kFormat,
                                kRecursive}),
      .examples = {"bake circuit --count 50 --by u --from 2 --to 4",
                   "bake circuit --spacing 0.5 --columns value -o points.f32",
                   "bake circuit --nodes-between 10 --columns value,heading --json",
                   "bake race/car --by distance --spacing 10 --columns distance,time_ms",
                   "bake level1/ufo door/height --fps 60 -o motion.glb", "bake fox/Run -o run.glb",
                   "bake circuit -o circuit.tres",
                   "bake -r level1 --tolerance 0.01 --pack level1.pack -o baked/"},
      .run = Bake};
}

}  // namespace curvecast::cli
