// The commands that change and read the catalog: put, get, list and rm. And import, which is put
// without a catalog.
#include <set>

#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/put/put.h"
#include "curvecast/client/cli/release/offline_publish.h"
#include "curvecast/client/formats/json/asset_json.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kPrefix{"prefix", Flag::kText, "FOLDER", "Put every asset inside this folder."};
constexpr Flag kName{"name", Flag::kText, "NAME",
                     "The name of the one asset. Default for CSV: the file's, without its ending."};
constexpr Flag kPartial{"partial", Flag::kSwitch, "",
                        "Accept references that start with ./ to assets in other files."};
constexpr Flag kPutForce{"force", Flag::kSwitch, "", "Replace the live edits of other authors."};

Result<AssetFiles> ReadFiles(const Arguments& arguments) {
  if (arguments.Has(kName) && arguments.words().size() > 1) {
    return InvalidArgument("--name: names one asset, but there are {} files; try --prefix",
                           arguments.words().size());
  }
  auto options = ImportOptionsOf(arguments);
  if (!options) return Forward(options);
  options->prefix = arguments.Text(kPrefix);
  options->name = arguments.Text(kName);
  return AssetFiles::Read(arguments.words(), *options);
}

Result<> Import(const Arguments& arguments) {
  const auto files = ReadFiles(arguments);
  if (!files) return Forward(files);
  if (auto ok = CheckWithoutCatalog(*files, arguments.Has(kPartial)); !ok) return ok;
  return Print(WriteAssetJson(files->assets()));
}

Result<> Put(const Arguments& arguments) {
  const auto overlay = OverlayOf(arguments);
  if (!overlay) return Forward(overlay);
  auto files = ReadFiles(arguments);
  if (!files) return Forward(files);
  if (!overlay->empty()) files->MoveInto(*overlay);
  PutOptions options{.server = ClientOptionsOf(arguments).address,
                     .author_is_login = !arguments.Has(kAuthor),
                     .force = arguments.Has(kPutForce)};
  // A bare --expect takes its name from the request.
  for (const v1::Asset& asset : files->assets()) options.header.add_puts()->set_name(asset.name());
  if (auto set = SetPublishFlags(arguments, options.header); !set) return set;
  options.header.clear_puts();
  const auto published = PutFiles(ClientOf(arguments), *files, options);
  if (!published) return Forward(published);
  if (!options.header.dry_run()) WaitUntilInEffect(*published);
  return PrintPublished(arguments, *published);
}

Result<> Get(const Arguments& arguments) {
  const auto source = SourceOf(arguments, {.parts = FileNeeds::kNone});
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto found = source->TargetsOf(arguments, *moment, IsAnyKind);
  if (!found) return Forward(found);

  v1::GetRequest request;
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  std::set<std::string_view> seen;
  for (const std::string& name : found->names) {
    if (seen.insert(name).second) request.add_names(name);
  }
  auto got = source->Get(request);
  if (!got) return Forward(got);
  std::vector<v1::Asset> assets;
  for (v1::StoredAsset& stored : *got->mutable_assets()) {
    if (const std::string off = OffTimetable(stored.state().phase_ms()); !off.empty()) {
      PrintAside(fmt::format("note: {} is off its timetable since an edit: {}",
                             Printable(stored.spec().name()), off));
    }
    assets.push_back(std::move(*stored.mutable_spec()));
  }
  return Print(WriteAssetJson(assets));
}

Result<> List(const Arguments& arguments) {
  const std::string prefix = arguments.words().empty() ? "" : arguments.words()[0];
  const auto source = SourceOf(arguments, {.parts = FileNeeds::kNone});
  if (!source) return Forward(source);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  const auto listed = source->List(prefix, *moment);
  if (!listed) return Forward(listed);

  if (arguments.Has(kJson)) {
    JsonMembers members = MembersOf(*listed);
    std::erase_if(members, [](const auto& member) { return member.first == "next_page_token"; });
    return PrintJson(members);
  }
  if (listed->assets().empty()) {
    return Print(fmt::format("No assets{} at revision {}.\n",
                             prefix.empty() ? "" : " under " + Quoted(prefix),
                             listed->stamp().revision()));
  }
  std::vector<Row> rows = {{"name", "kind", "revision"}};
  if (arguments.Has(kOverlay)) rows[0].emplace_back("overlay");
  std::string problems;
  for (const v1::AssetSummary& asset : listed->assets()) {
    rows.push_back({asset.name(), asset.kind(), std::to_string(asset.revision())});
    if (!asset.overlay().empty()) rows.back().push_back(asset.overlay());
    if (!asset.problem().empty()) problems += "problem: " + Printable(asset.problem()) + '\n';
  }
  return Print(Table(rows) + problems);
}

Result<> Rm(const Arguments& arguments) {
  for (const std::string& word : arguments.words()) {
    // An unset variable in a script must not empty the catalog.
    if (arguments.Has(kRecursive) && FolderOf(word).empty()) {
      return InvalidArgument("{} would delete the whole catalog; name its folders", Quoted(word));
    }
  }
  const Client client = ClientOf(arguments);
  v1::Moment newest;
  const auto names = NamesOf(arguments, client, newest);
  if (!names) return Forward(names);
  v1::PublishRequest request;
  for (const std::string& name : *names) request.add_deletes(name);
  return Publish(arguments, client, std::move(request));
}

}  // namespace

Command PutCommand() {
  return {
      .name = "put",
      .summary = "Publish the assets in some files.",
      .details =
          "Reads asset JSON, packs, glTF, GLB, Godot scenes and resources, Unity clips, Aseprite "
          "sheets, Tiled maps and tilesets, SVG, Phaser paths, and CSV of waypoints or keyframes. "
          "All the files make one revision, or none if anything is refused. Another author's live "
          "edit is never replaced without --force. Returns once the revision is in effect.",
      .words = {"FILE...", 1},
      .flags = WithEditFlags(
          WithImportFlags({kPrefix, kName, kIntoOverlay, kPutForce, kExpect, kRequestId})),
      .examples = {"put doors.json hero.json --note 'slower doors'",
                   "put circuit.csv --closed --prefix level1",
                   "put points.txt --columns _,x,y --name lane --dry-run"},
      .run = Put};
}

Command ImportCommand() {
  return {.name = "import",
          .summary = "Print the assets in some files as JSON, with no server.",
          .details =
              "Reads what put reads, and checks all that needs no catalog. The output is an asset "
              "file, and what was assumed or "
              "skipped goes to standard error.",
          .words = {"FILE...", 1},
          .flags = WithImportFlags({kPrefix, kName, kPartial}),
          .examples = {"import hero.glb > hero.json", "import circuit.csv --closed --axes z-up",
                       "import door.csv --time-unit s"},
          .run = Import};
}

Command GetCommand() {
  return {.name = "get",
          .summary = "Print assets as JSON.",
          .details =
              "The output is an asset file, which put accepts. A note on standard error tells of "
              "each mover that an edit has put off its timetable.",
          .words = {"NAME...", 1},
          .flags = WithTargetFlags({kRecursive, kClock}),
          .examples = {"get door/height --revision 3", "get -r level1 > level1.json"},
          .run = Get};
}

Command ListCommand() {
  return {.name = "list",
          .summary = "List the assets in the catalog.",
          .details =
              "Shows each asset's kind and the revision that last changed it. A PREFIX matches "
              "whole folders: level1 matches level1/lane, and not level10.",
          .words = {"[PREFIX]", 0, 1},
          .flags = WithTargetFlags({}),
          .examples = {"list", "list level1 --json"},
          .run = List};
}

Command RmCommand() {
  return {.name = "rm",
          .summary = "Delete assets.",
          .details =
              "Deletes all of them in one revision, or none if one is missing. Earlier revisions "
              "keep them, so get --revision can bring one back.",
          .words = {"NAME...", 1},
          .flags = WithPublishFlags({kRecursive, kExpect, kRequestId}),
          .examples = {"rm door/height hero/walk", "rm -r level1 --dry-run"},
          .run = Rm};
}

}  // namespace curvecast::cli
