// The command that runs a camera rig, behind an asset or through a table of target states.
#include <algorithm>
#include <array>

#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/table/camera_targets.h"
#include "curvecast/core/world/assets/columns.h"

namespace curvecast::cli {
namespace {

constexpr Flag kFollow{"follow", Flag::kText, "NAME",
                       "Bake behind this 2D mover or track. Repeat the flag to follow a group."};
constexpr Flag kCameraFps{"fps", Flag::kNumber, "N", "Frames per second of the bake. Default: 60."};
constexpr Flag kFromMs{"from", Flag::kNumber, "MS", "The first frame's time. Default: the start."};
constexpr Flag kToMs{"to", Flag::kNumber, "MS", "When the bake ends. Default: the end."};
constexpr Flag kAirborne{"airborne", Flag::kSwitch, "",
                         "What is followed is never on the ground. Default: it always is."};
constexpr Flag kTargets{"targets", Flag::kPath, "FILE",
                        "Step through the rows of this CSV file. Its header names time_ms, x and "
                        "y, and may name width, height and grounded. Repeat the flag for a group, "
                        "with the same times in each file."};
constexpr Flag kSize{"size", Flag::kNumbers, "W,H", "The target's size. Default: a point."};

constexpr double kDefaultFps = 60;

// Few enough that a call is seldom near its limit on switches either.
constexpr size_t kTargetsPerCall = 4096;

std::string JsonPair(Vec2 pair) { return JsonArray({JsonNumber(pair[0]), JsonNumber(pair[1])}); }

std::string ReadablePair(Vec2 pair) {
  std::string text;
  AppendReadable(pair[0], text);
  text += ", ";
  AppendReadable(pair[1], text);
  return text;
}

// Prints frames as they arrive, and keeps none.
class FramesPrinter {
 public:
  explicit FramesPrinter(bool json) : json_(json) {}

  // `frames` holds at least one.
  Result<> Add(uint64_t revision, const v1::CameraFrames& frames) {
    std::string text;
    if (!begun_ && json_) text = fmt::format("{{\"revision\": {}, \"frames\": [\n", revision);
    if (!begun_ && !json_) {
      text = TableLine({"time_ms", "corner", "target_on_screen",
                        frames.scale().empty() ? "" : "scale", "mode", "triggers"});
    }
    auto next_switch = frames.switches().begin();
    for (int i = 0; i < frames.time_ms_size(); ++i) {
      std::vector<std::string> triggers;
      for (; next_switch != frames.switches().end(); ++next_switch) {
        if (static_cast<int>(next_switch->frame()) != i) break;
        triggers.push_back(std::to_string(next_switch->trigger()));
      }
      if (begun_ && json_) text += ",\n";
      begun_ = true;
      text += Line(frames, i, triggers);
    }
    return Print(text);
  }

  [[nodiscard]] Result<> Finish() const { return Print(json_ ? "\n]}\n" : ""); }

 private:
  // A rig that does not zoom has no column for the scale.
  static std::string TableLine(const std::array<std::string, 6>& cells) {
    const std::string line =
        fmt::format("{:<13} {:<25} {:<25} {:<{}}{:<16} {}", cells[0], cells[1], cells[2], cells[3],
                    cells[3].empty() ? 0 : 14, cells[4], cells[5]);
    return std::string(Trim(line)) + '\n';
  }

  [[nodiscard]] std::string Line(const v1::CameraFrames& frames, int i,
                                 const std::vector<std::string>& triggers) const {
    const Vec2 corner = Entries<Vec2>(frames.corner())[i];
    const Vec2 on_screen = Entries<Vec2>(frames.target_on_screen())[i];
    const std::string mode = Lower(v1::CameraRig::Mode_Name(frames.mode(i)));
    const bool zooms = !frames.scale().empty();
    if (!json_) {
      return TableLine({Readable(frames.time_ms(i)), ReadablePair(corner), ReadablePair(on_screen),
                        zooms ? Readable(frames.scale(i)) : "", mode, Join(triggers, ", ")});
    }
    JsonMembers members = {{"time_ms", JsonNumber(frames.time_ms(i))},
                           {"corner", JsonPair(corner)},
                           {"target_on_screen", JsonPair(on_screen)},
                           {"box", JsonPair(Entries<Vec2>(frames.box())[i])},
                           {"mode", JsonString(mode)},
                           {"triggers", JsonArray(triggers)}};
    if (zooms) members.emplace_back("scale", JsonNumber(frames.scale(i)));
    return JsonObject(members);
  }

  bool json_;
  bool begun_ = false;
};

// The --size, which is 0 by 0 if it was not given.
Result<Vec2> SizeOf(const Arguments& arguments) {
  if (!arguments.Has(kSize)) return Vec2{};
  const std::vector<double> size = arguments.Numbers(kSize);
  if (size.size() != 2) return InvalidArgument("--size: must be 2 numbers, got {}", size.size());
  return Vec2{size[0], size[1]};
}

// A request with its `rig` and `moment`.
template <typename Request>
Request RequestFor(const v1::Target& rig, const v1::Moment& moment) {
  Request request;
  *request.mutable_rig() = rig;
  *request.mutable_moment() = moment;
  return request;
}

Result<> BakeBehind(const Arguments& arguments, const Client& client, v1::BakeCameraRequest request,
                    Vec2 size, FramesPrinter& printer) {
  for (const std::string& name : arguments.Texts(kFollow))
    (request.has_follow() ? request.add_also_follow() : request.mutable_follow())->set_name(name);
  request.set_fps(arguments.Number(kCameraFps).value_or(kDefaultFps));
  if (const auto from_ms = arguments.Number(kFromMs)) request.set_from_ms(*from_ms);
  if (const auto to_ms = arguments.Number(kToMs)) request.set_to_ms(*to_ms);
  request.set_grounded(!arguments.Has(kAirborne));
  request.mutable_size()->Add(size.at.begin(), size.at.end());
  return client.BakeCamera(request, [&](const v1::BakeCameraResponse& piece) {
    return printer.Add(piece.stamp().revision(), piece.frames());
  });
}

// The rows of each file of --targets, which all have the same times.
Result<std::vector<std::vector<CameraTarget>>> ReadGroup(const Arguments& arguments, Vec2 size) {
  const std::vector<std::string> paths = arguments.Texts(kTargets);
  std::vector<std::vector<CameraTarget>> group;
  for (const std::string& path : paths) {
    const auto bytes = ReadBytes(path);
    if (!bytes) return Forward(bytes, path);
    std::vector<std::string> notes;
    auto rows = ReadCameraTargets(*bytes, size, notes);
    if (!rows) return Forward(rows, path);
    for (const std::string& note : notes) PrintAside(fmt::format("note: {}: {}", path, note));
    group.push_back(std::move(*rows));
    const auto time_ms = &CameraTarget::time_ms;
    const auto [first, own] = std::ranges::mismatch(group[0], group.back(), {}, time_ms, time_ms);
    if (first == group[0].end() && own == group.back().end()) continue;
    return InvalidArgument("{}: must have the same times as {}, but differs at row {}", path,
                           paths[0], first - group[0].begin() + 1);
  }
  return group;
}

Result<> StepThrough(const Arguments& arguments, const Client& client,
                     v1::StepCameraRequest request, Vec2 size, FramesPrinter& printer) {
  for (const Flag& flag : {kCameraFps, kFromMs, kToMs, kAirborne}) {
    if (arguments.Has(flag)) return InvalidArgument("--{}: applies only to --follow", flag.name);
  }
  const auto group = ReadGroup(arguments, size);
  if (!group) return Forward(group);
  const std::vector<CameraTarget>& leader = group->front();
  const size_t per_call = std::max<size_t>(1, kTargetsPerCall / group->size());
  for (size_t first = 0; first < leader.size(); first += per_call) {
    v1::CameraTargets& columns = *request.mutable_targets();
    columns.Clear();
    if (group->size() > 1) columns.set_group_size(group->size());
    for (size_t i = first; i < std::min(leader.size(), first + per_call); ++i) {
      columns.add_time_ms(leader[i].time_ms);
      columns.add_grounded(leader[i].grounded);
      for (const std::vector<CameraTarget>& rows : *group) {
        columns.mutable_position()->Add(rows[i].position.at.begin(), rows[i].position.at.end());
        columns.mutable_size()->Add(rows[i].size.at.begin(), rows[i].size.at.end());
      }
    }
    const auto stepped = client.StepCamera(request);
    if (!stepped) return Forward(stepped);
    const uint64_t revision = stepped->stamp().revision();
    if (auto printed = printer.Add(revision, stepped->frames()); !printed) return printed;
    *request.mutable_state() = stepped->state();
    request.mutable_moment()->set_revision(revision);
  }
  return {};
}

Result<> RunCamera(const Arguments& arguments) {
  if (arguments.Has(kFollow) == arguments.Has(kTargets)) {
    return InvalidArgument("say what the camera follows with exactly one of --follow, --targets");
  }
  const auto size = SizeOf(arguments);
  if (!size) return Forward(size);
  const auto found = OneTargetOf(arguments);
  if (!found) return Forward(found);
  const Client client = ClientOf(arguments);
  const auto moment = MomentOf(arguments, client);
  if (!moment) return Forward(moment);

  const v1::Target& rig = found->targets[0];
  FramesPrinter printer(arguments.Has(kJson));
  const Result<> ran =
      arguments.Has(kFollow)
          ? BakeBehind(arguments, client, RequestFor<v1::BakeCameraRequest>(rig, *moment), *size,
                       printer)
          : StepThrough(arguments, client, RequestFor<v1::StepCameraRequest>(rig, *moment), *size,
                        printer);
  if (!ran) return found->files.Locate(ran.error());
  return printer.Finish();
}

}  // namespace

Command CameraCommand() {
  return {.name = "camera",
          .summary = "Run a camera rig behind a mover, or through recorded target states.",
          .details =
              "Each frame gives the view's corner of least x and y, where to draw the target from "
              "there, the mode, and the triggers that fired. The camera starts at rest on the "
              "target. With --file, only the rig comes from the file.",
          .words = {"RIG", 0, 1},
          .flags = {kFollow, kCameraFps, kFromMs, kToMs, kAirborne, kTargets, kSize, kRevision, kAt,
                    kOverlay, kFile},
          .examples = {"camera mine/camera --follow mine/cart --fps 30 --size 16,12",
                       "camera duel/camera --follow duel/red --follow duel/blue",
                       "camera mine/camera --targets playtest.csv --json"},
          .run = RunCamera};
}

}  // namespace curvecast::cli
