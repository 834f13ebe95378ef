#include "curvecast/client/cli/command.h"
#include "curvecast/client/cli/output.h"
#include "curvecast/client/cli/source.h"
#include "curvecast/client/cli/text.h"
#include "curvecast/client/formats/asset_json.h"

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
  return fmt::format("{}: {} {} to {}, error {:.3g}", name, simplified.count_before(), what,
                     simplified.count_after(), simplified.error());
}

Result<> Simplify(const Arguments& arguments) {
  const auto tolerance = arguments.Number(kWithin);
  if (!tolerance) {
    return InvalidArgument("--tolerance: is required; say how far the result may be off");
  }
  if (*tolerance <= 0) return InvalidArgument("--tolerance: must be positive, got {}", *tolerance);
  const auto source = SourceOf(arguments);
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
  std::vector<v1::Asset> assets;
  for (size_t i = 0; i < found->targets.size(); ++i) {
    *request.mutable_target() = found->targets[i];
    auto simplified = source->Simplify(request);
    if (!simplified) return found->files.Locate(simplified.error());
    PrintAside(Summary(found->names[i], *simplified));
    assets.push_back(std::move(*simplified->mutable_asset()));
  }
  return Print(WriteAssetJson(assets));
}

}  // namespace

Command SimplifyCommand() {
  return {.name = "simplify",
          .summary = "Reduce a track's keys, or turn a sketched path into a smooth spline.",
          .details =
              "Prints an asset file that `put` accepts, and stores nothing. The counts and the "
              "error go to standard error. Jumps, steps, sharp corners and markers are kept.",
          .words = {"NAME..."},
          .flags = WithTargetFlags({kWithin, kRecursive, kPack}),
          .examples = {"simplify hero/hips --tolerance 0.001 > hips.json",
                       "simplify --file lap.csv --closed --tolerance 0.5 > lap.json"},
          .run = Simplify};
}

}  // namespace curvecast::cli
