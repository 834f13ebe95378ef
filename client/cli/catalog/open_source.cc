// SourceOf: which catalog a command's flags stand for.
#include <map>
#include <set>

#include "curvecast/client/cli/catalog/local_copy.h"
#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast::cli {
namespace {

class PackMirror : public Mirror {
 public:
  using Mirror::ReadHistory;
};

// A pack's present is when its last revision takes effect.
Result<History> ReadPackHistory(const std::string& path) {
  const auto pack = ReadBytes(path).and_then(DecodePack);
  if (!pack) return Forward(pack);
  PackMirror mirror;
  if (auto loaded = mirror.Load(*pack); !loaded) return Forward(loaded);
  if (const Result<> same = mirror.CheckEvaluator(); !same) {
    PrintAside(fmt::format("note: {}: {}", path, same.error().message));
  }
  History history;
  if (auto read = mirror.ReadHistory(0, history); !read) return Forward(read);
  history.now_ms = std::max(pack->from_ms(), history.timeline->newest()->effect_ms());
  return history;
}

// The part of a file that a query uses.
struct FileReach {
  std::vector<v1::Asset> used;
  std::vector<const v1::Asset*> unused;
  // Says what the first thing is that the query needs and the file lacks. Empty if there is none.
  std::string lack;
};

FileReach ReachOf(const Arguments& arguments, const FileNeeds& needs, const AssetFiles& files) {
  FileReach reach;
  std::map<std::string, const v1::Asset*> left;
  for (const v1::Asset& asset : files.assets()) left[asset.name()] = &asset;
  const auto use = [&](const std::string& name) {
    if (auto node = left.extract(name)) reach.used.push_back(*node.mapped());
    if (files.Holds(name) || !reach.lack.empty()) return;
    reach.lack = fmt::format("{}: holds no asset {}", arguments.Text(kFile), Quoted(name));
  };
  const std::vector<std::string>& words = arguments.words();
  const bool has_names =
      needs.parts == FileNeeds::kOfNamed && !words.empty() && !arguments.Has(kRecursive);
  for (const v1::Asset& asset : files.assets()) {
    if (needs.parts == FileNeeds::kNone) break;
    if (!has_names || std::ranges::count(words, asset.name()) > 0) use(asset.name());
  }
  for (const std::string& name : needs.names) use(name);
  if (arguments.Has(kClock) && arguments.Text(kClock) != kMainClock) use(arguments.Text(kClock));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < reach.used.size(); ++i) {
    for (const Reference& reference : ReferencesOf(reach.used[i])) {
      if (reference.kind != v1::Asset::kClock) use(reference.target);
    }
  }
  for (const auto& [name, asset] : left) reach.unused.push_back(asset);
  return reach;
}

// The clocks that the assets of `snapshot` are or play by, and "main".
std::set<std::string> ClocksIn(const Snapshot& snapshot) {
  std::set<std::string> names = {std::string(kMainClock)};
  snapshot.ForEach("", [&](const EntryPtr& entry) {
    names.insert(ClockOf(entry->spec()));
    return true;
  });
  return names;
}

SnapshotPtr WithSpecs(const Snapshot& snapshot, const std::vector<const v1::Asset*>& specs) {
  v1::Commit commit;
  for (const v1::Asset* spec : specs) {
    v1::StoredAsset& put = *commit.add_puts();
    *put.mutable_spec() = *spec;
    put.set_revision(1);
  }
  return snapshot.After(std::move(commit));
}

// The history whose one revision is `commit` on top of `snapshot`. The clocks that the commit
// leaves out read 0 at `now_ms`.
History OneRevision(const Snapshot& snapshot, v1::Commit commit, double now_ms) {
  std::set<std::string> clocks = ClocksIn(snapshot);
  for (const v1::StoredAsset& put : commit.puts()) clocks.erase(put.spec().name());
  for (const std::string& name : clocks) {
    const EntryPtr& own = snapshot.Find(name);
    if (own && !own->spec().has_clock()) continue;
    v1::StoredAsset& put = *commit.add_puts();
    if (own) put = own->stored();
    put.mutable_spec()->set_name(name);
    put.mutable_spec()->mutable_clock();
    *put.mutable_state()->mutable_clock() = NewClock(now_ms);
  }
  commit.set_effect_ms(-HUGE_VAL);
  return {.timeline = std::make_shared<Timeline>(snapshot.After(std::move(commit))),
          .now_ms = now_ms,
          .settled_ms = HUGE_VAL};
}

History FileAlone(const AssetFiles& files) {
  std::vector<const v1::Asset*> specs;
  for (const v1::Asset& asset : files.assets()) specs.push_back(&asset);
  v1::Commit commit;
  commit.set_revision(1);
  return OneRevision(*WithSpecs(Snapshot(), specs), std::move(commit), 0);
}

// The file's assets, with the parts that they lack and the clocks as `catalog` has them.
Result<History> FileOver(const Source& catalog, const Arguments& arguments, const FileNeeds& needs,
                         const FileReach& reach) {
  const auto now_ms = catalog.present().Ms();
  if (!now_ms) return Forward(now_ms);
  auto moment = catalog.MomentOf(arguments);
  if (!moment) return Forward(moment);
  if (needs.clocks && !moment->has_server_ms()) moment->set_server_ms(*now_ms);
  v1::GetRequest get;
  *get.mutable_moment() = *moment;
  const auto nothing = catalog.Get(get);
  if (!nothing) return Forward(nothing);
  get.mutable_moment()->set_revision(nothing->stamp().revision());

  std::vector<std::string> names = needs.names;
  if (arguments.Has(kClock)) names.push_back(arguments.Text(kClock));
  const auto copy = LocalCopy(catalog, reach.used, names, get.moment());
  if (!copy) return Forward(copy);
  const SnapshotPtr all = WithSpecs(**copy, reach.unused);
  v1::Commit commit;
  commit.set_revision(get.moment().revision());
  for (const std::string& name : ClocksIn(*all)) {
    get.clear_names();
    get.add_names(name);
    const auto got = catalog.Get(get);
    if (!got && got.error().code != ErrorCode::kNotFound) return Forward(got);
    if (got && got->assets(0).spec().has_clock()) *commit.add_puts() = got->assets(0);
  }
  return OneRevision(*all, std::move(commit), *now_ms);
}

Result<Source> FileSource(const Arguments& arguments, const FileNeeds& needs) {
  const std::string path = arguments.Text(kFile);
  const auto options = FileImportOptionsOf(arguments);
  if (!options) return Forward(options);
  auto files = AssetFiles::Read({path}, *options);
  if (!files) return Forward(files);
  if (files->assets().empty()) return InvalidArgument("{}: holds no assets", path);

  const FileReach reach = ReachOf(arguments, needs, *files);
  const bool wants_live_clocks = arguments.Has(kServer) && (needs.clocks || arguments.Has(kAt));
  const bool asks_for_catalog =
      arguments.Has(kRevision) || arguments.Has(kPack) || arguments.Has(kOverlay);
  if (reach.lack.empty() && !asks_for_catalog && !wants_live_clocks) {
    History history = FileAlone(*files);
    return Source(std::move(history), std::move(*files));
  }
  const auto catalog = PackOrServer(arguments);
  if (!catalog) return Forward(catalog);
  if (needs.history) {
    if (arguments.Has(kRecursive))
      return InvalidArgument("--recursive: cannot go with this --file");
    return catalog->With(std::move(*files));
  }
  auto history = FileOver(*catalog, arguments, needs, reach);
  if (history) return Source(std::move(*history), std::move(*files));
  if (reach.lack.empty()) return Forward(history);
  return Forward(history, fmt::format("{}, so it was looked for {}", reach.lack,
                                      arguments.Has(kPack) ? "in the pack" : "on the server"));
}

}  // namespace

Result<Source> PackOrServer(const Arguments& arguments) {
  if (!arguments.Has(kPack)) return Source(ClientOf(arguments));
  if (arguments.Has(kServer)) return InvalidArgument("--pack: cannot go with --server");
  if (arguments.Has(kOverlay)) {
    return InvalidArgument("--overlay: needs a server, since a pack holds no overlays");
  }
  auto history = ReadPackHistory(arguments.Text(kPack));
  if (!history) return Forward(history, arguments.Text(kPack));
  return Source(std::move(*history));
}

Result<Source> SourceOf(const Arguments& arguments, const FileNeeds& needs) {
  if (arguments.Has(kFile)) return FileSource(arguments, needs);
  for (const Flag& flag : WithFileImportFlags({})) {
    if (arguments.Has(flag)) return InvalidArgument("--{}: applies only to a --file", flag.name);
  }
  return PackOrServer(arguments);
}

}  // namespace curvecast::cli
