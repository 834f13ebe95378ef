// The command that lists overlays, shows what one hides, and drops its assets.
#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kDrop{"drop", Flag::kSwitch, "",
                     "Delete the overlay's assets, or those under each PREFIX, so that the shared "
                     "ones show again."};

std::string SharedNameOf(const v1::AssetSummary& stored) {
  return stored.name().substr(stored.overlay().size() + 1);
}

Result<> ListOverlays(const Arguments& arguments, const Client& client) {
  const auto stored = ListOverlay(client, "");
  if (!stored) return Forward(stored);
  struct Totals {
    size_t assets = 0;
    uint64_t revision = 0;
  };
  std::map<std::string, Totals> overlays;
  for (const v1::AssetSummary& asset : stored->assets()) {
    Totals& totals = overlays[asset.overlay()];
    totals = {totals.assets + 1, std::max(totals.revision, asset.revision())};
  }
  std::vector<Row> rows = {{"overlay", "assets", "revision"}};
  std::vector<std::string> items;
  for (const auto& [name, totals] : overlays) {
    rows.push_back({name, std::to_string(totals.assets), std::to_string(totals.revision)});
    items.push_back(JsonObject({{"name", JsonString(name)},
                                {"asset_count", rows.back()[1]},
                                {"revision", rows.back()[2]}}));
  }
  if (!arguments.Has(kJson)) return Print(overlays.empty() ? "No overlays.\n" : Table(rows));
  return PrintJson(
      {{"revision", std::to_string(stored->stamp().revision())}, {"overlays", JsonArray(items)}});
}

// The overlay's assets that stand in for names under the further words, or all.
Result<v1::ListResponse> ChosenOfOverlay(const Arguments& arguments, const Client& client,
                                         const std::string& overlay) {
  auto stored = ListOverlay(client, overlay);
  if (!stored) return stored;
  auto& assets = *stored->mutable_assets();
  if (assets.empty())
    return Fail(ErrorCode::kNotFound, "the overlay {} has no assets", Quoted(overlay));
  const auto prefixes = std::span(arguments.words()).subspan(1);
  std::set<std::string> chosen;
  for (const std::string& prefix : prefixes) {
    bool any = false;
    for (const v1::AssetSummary& asset : assets) {
      if (FolderOf(prefix).empty() || !IsUnder(SharedNameOf(asset), prefix)) continue;
      chosen.insert(asset.name());
      any = true;
    }
    if (any) continue;
    return Fail(ErrorCode::kNotFound, "the overlay {} has no assets under {}", Quoted(overlay),
                Quoted(prefix));
  }
  const auto is_other = [&](const v1::AssetSummary& asset) {
    return !prefixes.empty() && !chosen.contains(asset.name());
  };
  assets.erase(std::remove_if(assets.begin(), assets.end(), is_other), assets.end());
  return stored;
}

Result<> ShowOverlay(const Arguments& arguments, const Client& client, const std::string& overlay,
                     const v1::ListResponse& stored) {
  v1::Moment moment;
  moment.set_revision(stored.stamp().revision());
  moment.set_overlay(overlay);
  const auto seen = ListUnder(client, "", moment);
  if (!seen) return Forward(seen);
  std::vector<std::string> names;
  for (const v1::AssetSummary& asset : stored.assets()) names.push_back(SharedNameOf(asset));
  const auto shared = GetExisting(client, names, moment.revision());
  if (!shared) return Forward(shared);
  std::map<std::string, uint64_t> hidden;
  for (const v1::StoredAsset& asset : shared->assets())
    hidden[asset.spec().name()] = asset.revision();

  std::vector<Row> rows = {{"name", "kind", "revision", "hides"}};
  std::vector<std::string> items;
  for (const v1::AssetSummary& asset : stored.assets()) {
    const std::string name = SharedNameOf(asset);
    const auto under = hidden.find(name);
    const bool hides = under != hidden.end();
    rows.push_back({name, asset.kind(), std::to_string(asset.revision()),
                    !hides
                        ? "nothing"
                        : fmt::format("revision {}{}", under->second,
                                      under->second > asset.revision() ? ", which is newer" : "")});
    items.push_back(
        JsonObject({{"name", JsonString(name)},
                    {"kind", JsonString(asset.kind())},
                    {"revision", std::to_string(asset.revision())},
                    {"hides_revision", hides ? std::to_string(under->second) : "null"}}));
  }
  std::string lines;
  std::vector<std::string> problems;
  for (const v1::AssetSummary& asset : seen->assets()) {
    if (asset.problem().empty()) continue;
    lines += "problem: " + Printable(asset.problem()) + '\n';
    problems.push_back(JsonString(asset.problem()));
  }
  if (!arguments.Has(kJson)) return Print(Table(rows) + lines);
  return PrintJson({{"revision", std::to_string(moment.revision())},
                    {"assets", JsonArray(items)},
                    {"problems", JsonArray(problems)}});
}

Result<> RunOverlay(const Arguments& arguments) {
  for (const Flag& flag : WithPublishFlags({})) {
    if (arguments.Has(flag) && !arguments.Has(kDrop))
      return InvalidArgument("--{}: applies only to --drop", flag.name);
  }
  const Client client = ClientOf(arguments);
  if (arguments.words().empty()) {
    if (arguments.Has(kDrop)) return InvalidArgument("--drop: say which overlay");
    return ListOverlays(arguments, client);
  }
  const auto overlay = OverlayName(arguments.words()[0]);
  if (!overlay) return Forward(overlay, "the overlay's name");
  const auto stored = ChosenOfOverlay(arguments, client, *overlay);
  if (!stored) return Forward(stored);
  if (!arguments.Has(kDrop)) return ShowOverlay(arguments, client, *overlay, *stored);
  v1::PublishRequest request;
  for (const v1::AssetSummary& asset : stored->assets()) request.add_deletes(asset.name());
  return Publish(arguments, client, std::move(request));
}

}  // namespace

Command OverlayCommand() {
  return {.name = "overlay",
          .summary = "List the overlays, show what one hides, or drop it.",
          .details =
              "An overlay holds the assets that put or push --overlay gave it, and only those who "
              "ask for it see them. With a NAME, this shows which shared version each one hides, "
              "and what a shared edit has broken.",
          .words = {"[NAME [PREFIX...]]"},
          .flags = WithPublishFlags({kDrop}),
          .examples = {"overlay", "overlay ann", "overlay ann level1/lane --drop",
                       "overlay ann --drop"},
          .run = RunOverlay};
}

}  // namespace curvecast::cli
