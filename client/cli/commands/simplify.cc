#include <algorithm>
#include <map>

#include "curvecast/client/cli/catalog/local_copy.h"
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/core/world/queries/simplify.h"

namespace curvecast::cli {
namespace {

constexpr Flag kWithin{"tolerance", Flag::kNumber, "D",
                       "How far the result may be from the original, in the asset's units, or in "
                       "radians for a rotation. Required."};

std::string Summary(const std::string& name, const v1::SimplifyResponse& simplified) {
  const char* const what = simplified.asset().has_track() ? "keys" : "points";
  if (simplified.count_after() == simplified.count_before()) {
    return fmt::format("{}: {} {}, unchanged: none can go at this tolerance", name,
                       simplified.count_before(), what);
  }
  std::vector<std::string> moved;
  for (const v1::Asset& dependent : simplified.dependents()) moved.push_back(dependent.name());
  return fmt::format("{}: {} {} to {}, error {:.3g}{}{}", name, simplified.count_before(), what,
                     simplified.count_after(), simplified.error(),
                     moved.empty() ? "" : "; changed to keep their places: ", Join(moved, ", "));
}

// Simplifies one asset after another, and gathers all that changes. The source sees neither a
// file's assets nor an earlier result, so where those matter the work is done on a local copy.
class Simplification {
 public:
  Simplification(const Source& source, const Targets& found, v1::SimplifyRequest request)
      : source_(source), found_(found), request_(std::move(request)) {}

  Result<> Begin() {
    if (found_.files.assets().empty()) return {};
    return LocalCopy(source_, found_.files.assets(), {}, request_.moment())
        .map([&](const SnapshotPtr& copy) { local_ = copy; });
  }

  Result<> Add(const std::string& name) {
    request_.mutable_target()->set_name(name);
    auto simplified = local_ ? SimplifyIn(*local_, request_) : source_.Simplify(request_);
    if (!simplified) return Forward(simplified);
    if (!local_) {
      request_.mutable_moment()->set_revision(simplified->stamp().revision());
      if (simplified->asset().has_spline() && has_new_spline_)
        return CopyPaths().and_then([&] { return Add(name); });
    }
    PrintAside(Printable(Summary(name, *simplified)));
    Keep(simplified->asset());
    for (const v1::Asset& dependent : simplified->dependents()) Keep(dependent);
    if (!simplified->asset().has_spline() ||
        simplified->count_after() == simplified->count_before())
      return {};
    has_new_spline_ = true;
    if (local_) UpdateCopy(name);
    return {};
  }

  // For an asset that is to be in the output, unless it is there already.
  void PassOn(const v1::Asset& asset) { results_.try_emplace(asset.name(), asset); }

  // The targets in order, and then the others by name.
  std::vector<v1::Asset> Finish() && {
    std::vector<v1::Asset> assets;
    for (const std::string& name : found_.names) {
      if (auto node = results_.extract(name)) assets.push_back(std::move(node.mapped()));
    }
    for (auto& [name, asset] : results_) assets.push_back(std::move(asset));
    return assets;
  }

 private:
  void Keep(const v1::Asset& asset) { results_[asset.name()] = asset; }

  // Any spline, route or mover may name a place on a target.
  Result<> CopyPaths() {
    const auto listed = source_.List("", request_.moment());
    if (!listed) return Forward(listed);
    std::vector<std::string> names = found_.names;
    for (const v1::AssetSummary& asset : listed->assets()) {
      if (IsPathKind(asset.kind()) || asset.kind() == "mover") names.push_back(asset.name());
    }
    std::vector<v1::Asset> own;
    own.reserve(results_.size());
    for (const auto& [name, asset] : results_) own.push_back(asset);
    return LocalCopy(source_, own, names, request_.moment()).map([&](const SnapshotPtr& copy) {
      local_ = copy;
    });
  }

  void UpdateCopy(const std::string& spline) {
    v1::Commit commit;
    *commit.add_puts()->mutable_spec() = results_.at(spline);
    for (const Entry* dependent : local_->DependentsOf({spline})) {
      const auto result = results_.find(dependent->key());
      *commit.add_puts()->mutable_spec() =
          result != results_.end() ? result->second : dependent->spec();
    }
    local_ = local_->After(std::move(commit));
  }

  const Source& source_;
  const Targets& found_;
  v1::SimplifyRequest request_;
  SnapshotPtr local_;
  bool has_new_spline_ = false;
  std::map<std::string, v1::Asset> results_;
};

Result<> Simplify(const Arguments& arguments) {
  const auto tolerance = arguments.Number(kWithin);
  if (!tolerance) {
    return InvalidArgument("--tolerance: is required; say how far the result may be off");
  }
  if (*tolerance <= 0) return InvalidArgument("--tolerance: must be positive, got {}", *tolerance);
  const auto source = SourceOf(arguments, {.parts = FileNeeds::kOfAll});
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto found = source->TargetsOf(arguments, *moment, [](std::string_view kind) {
    return kind == "track" || kind == "spline";
  });
  if (!found) return Forward(found);

  v1::SimplifyRequest request;
  request.set_tolerance(*tolerance);
  *request.mutable_moment() = *moment;
  Simplification work(*source, *found, request);
  if (auto begun = work.Begin(); !begun) return begun;
  // A whole file comes back whole, with what cannot be simplified.
  const auto can_shrink = [](const v1::Target& target) {
    return target.asset().has_track() || target.asset().has_spline();
  };
  const bool is_whole_file =
      arguments.words().empty() && std::ranges::any_of(found->targets, can_shrink);
  for (size_t i = 0; i < found->targets.size(); ++i) {
    if (is_whole_file && !can_shrink(found->targets[i])) {
      work.PassOn(found->targets[i].asset());
    } else if (auto added = work.Add(found->names[i]); !added) {
      return found->files.Locate(added.error());
    }
  }
  return Print(WriteAssetJson(std::move(work).Finish()));
}

}  // namespace

Command SimplifyCommand() {
  return {.name = "simplify",
          .summary = "Reduce a track's keys, or turn a sketched path into a smooth spline.",
          .details =
              "Prints an asset file that `put` accepts, and stores nothing. The counts and the "
              "error go to standard error. Jumps, steps, sharp corners, markers, junctions and "
              "channels are kept. The movers, routes and splines that name places on a spline are "
              "printed too, changed to keep those places.",
          .words = {"NAME..."},
          .flags = WithTargetFlags({kWithin, kRecursive}),
          .examples = {"simplify hero/hips --tolerance 0.001 > hips.json",
                       "simplify --file lap.csv --closed --tolerance 0.5 > lap.json"},
          .run = Simplify};
}

}  // namespace curvecast::cli
