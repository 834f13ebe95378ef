// The command that makes a prefix exactly what a folder or a pack holds.
#include <algorithm>

#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/release/comparison.h"
#include "curvecast/client/cli/release/content.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kApplyAll{"all", Flag::kSwitch, "",
                         "Apply to the whole catalog, in place of a PREFIX."};
constexpr Flag kMaxDeletes{
    "max-deletes", Flag::kCount, "N",
    "Refuse to delete more assets than this. Default: half of those under the prefix."};
constexpr Flag kUnchangedSince{
    "unchanged-since", Flag::kCount, "R",
    "Refuse if an asset under the prefix has changed since revision R, as a dry run prints it."};

Result<std::string> PrefixToApplyTo(const Arguments& arguments, const Content& content) {
  const bool is_named = arguments.words().size() > 1;
  const std::string prefix(FolderOf(is_named ? arguments.words()[1] : content.prefix));
  if (auto ok = CheckPrefix(prefix); !ok) return Forward(ok);
  if (!arguments.Has(kApplyAll)) {
    if (!prefix.empty()) return prefix;
    return InvalidArgument("give the PREFIX to replace, or --all for the whole catalog");
  }
  if (prefix.empty()) return prefix;
  return InvalidArgument("--all: cannot go with the prefix {}", Quoted(prefix));
}

size_t CountWithoutClocks(const AssetSet& set) {
  return std::ranges::count_if(set.assets,
                               [](const auto& entry) { return !entry.second.spec().has_clock(); });
}

// An empty folder, or the wrong one, looks like one from which everything was deleted.
Result<> CheckHoldsSomething(const std::string& path, const Content& content,
                             const std::string& prefix, const AssetSet& wanted) {
  const std::vector<v1::Asset>& all = content.files.assets();
  if (CountWithoutClocks(wanted) == 0) {
    if (all.size() == wanted.assets.size() || prefix.empty()) {
      return InvalidArgument("{}: holds no assets; to delete a prefix, use rm -r", path);
    }
    return InvalidArgument(
        "{}: holds no assets under {}; its first is {}. To move them there, use --prefix", path,
        Quoted(prefix), Quoted(all[0].name()));
  }
  const auto is_outside = [&](const v1::Asset& asset) { return !IsUnder(asset.name(), prefix); };
  if (const size_t count = std::ranges::count_if(all, is_outside); count > 0) {
    PrintAside(fmt::format("note: {}: leaving out {} outside {}, such as {}", path,
                           Counted(count, "asset"), Quoted(prefix),
                           Quoted(std::ranges::find_if(all, is_outside)->name())));
  }
  return {};
}

Result<> CheckUnchangedSince(const Client& client, uint64_t revision, const std::string& prefix,
                             const AssetSet& live) {
  const auto then = [&] {
    v1::Moment moment;
    moment.set_revision(revision);
    return AssetsUnder(Source(client), prefix, moment);
  }();
  if (!then) return Forward(then, "--unchanged-since");
  const std::vector<v1::Change> changes = ChangesBetween(*then, live);
  if (changes.empty()) return {};
  return Fail(ErrorCode::kAborted,
              "conflict: nothing was applied, since {} was {} after revision {}. See all such "
              "edits with diff --from {}",
              AssetLabel(changes[0].name()), Verb(changes[0]), revision, revision);
}

// A file that is still there, and once gave assets, has been damaged and not deleted.
Result<> CheckSourcesAreGone(const Content& content, const v1::PublishRequest& request,
                             const AssetSet& live) {
  for (const std::string& name : request.deletes()) {
    const auto file = content.passed_over.find(live.assets.at(name).spec().source());
    if (file == content.passed_over.end()) continue;
    return Fail(ErrorCode::kFailedPrecondition,
                "{}. Nothing was applied, since {} came from that file. Mend it, delete it, or "
                "name it in .curvecastignore",
                file->second, AssetLabel(name));
  }
  return {};
}

Result<> CheckDeletes(const Arguments& arguments, size_t count, const AssetSet& live) {
  const size_t present = CountWithoutClocks(live);
  if (count <= arguments.Count(kMaxDeletes).value_or(present / 2)) return {};
  return Fail(ErrorCode::kFailedPrecondition,
              "nothing was applied, since that would delete {} of {}. If the folder or pack and "
              "the prefix are right, add --max-deletes {}",
              count, Counted(present, "live asset"), count);
}

// It fails if any of the live assets changes first.
v1::PublishRequest PublishBetween(const AssetSet& live, const AssetSet& wanted, bool restart) {
  v1::PublishRequest request;
  auto& expected = *request.mutable_expected_revisions();
  for (const auto& [name, stored] : live.assets) {
    if (!stored.spec().has_clock()) expected[name] = stored.revision();
  }
  std::map<std::string, v1::Change::Kind> changes;
  for (const v1::Change& change : ChangesBetween(live, wanted)) {
    changes[change.name()] = change.kind();
    if (change.kind() == v1::Change::DELETED) request.add_deletes(change.name());
    if (change.kind() == v1::Change::ADDED) expected[change.name()] = 0;
  }
  for (const auto& [name, stored] : wanted.assets) {
    if (changes.contains(name)) {
      *request.add_puts() = stored.spec();
    } else if (restart) {
      // A restart reaches only what is put.
      *request.add_puts() = live.assets.at(name).spec();
    }
  }
  return request;
}

// A publish cannot expect that no other name is added.
Result<> CheckNothingWasAdded(const Client& client, const std::string& prefix,
                              const AssetSet& wanted, uint64_t revision) {
  v1::Moment moment;
  moment.set_revision(revision);
  const auto listed = ListUnder(client, prefix, moment);
  if (!listed) return Forward(listed);
  for (const v1::AssetSummary& asset : listed->assets()) {
    if (asset.kind() == "clock" || wanted.assets.contains(asset.name())) continue;
    return Fail(
        ErrorCode::kAborted,
        "{}: was added meanwhile, at revision {}, and is still live; to delete it, apply again",
        AssetLabel(asset.name()), asset.revision());
  }
  return {};
}

Result<> RunApply(const Arguments& arguments) {
  const std::string& path = arguments.words()[0];
  const auto content = ReadContent(path, arguments);
  if (!content) return Forward(content);
  const auto prefix = PrefixToApplyTo(arguments, *content);
  if (!prefix) return Forward(prefix);
  const AssetSet wanted = AssetsUnder(content->files, *prefix);
  if (auto ok = CheckHoldsSomething(path, *content, *prefix, wanted); !ok) return ok;

  const Client client = ClientOf(arguments);
  const auto live = AssetsUnder(Source(client), *prefix, {});
  if (!live) return Forward(live);
  if (const auto revision = arguments.Count(kUnchangedSince)) {
    if (auto ok = CheckUnchangedSince(client, *revision, *prefix, *live); !ok) return ok;
  }
  v1::PublishRequest request = PublishBetween(*live, wanted, arguments.Has(kRestart));
  if (auto ok = CheckSourcesAreGone(*content, request, *live); !ok) return ok;
  // A dry run shows what would be deleted before it fails for that.
  Result<> allowed = CheckDeletes(arguments, request.deletes_size(), *live);
  if (!allowed && !arguments.Has(kDryRun)) return allowed;

  const auto published = PublishAndWait(arguments, client, std::move(request));
  if (!published && published.error().code == ErrorCode::kAborted) {
    return Forward(published, "nothing was applied, since someone published meanwhile");
  }
  if (!published) return content->files.Locate(published.error());
  if (auto printed = PrintPublished(arguments, *published); !printed) return printed;
  if (arguments.Has(kDryRun)) return allowed;
  return CheckNothingWasAdded(client, *prefix, wanted, published->stamp().revision());
}

}  // namespace

Command ApplyCommand() {
  return {
      .name = "apply",
      .summary = "Make a prefix exactly what a folder or a pack holds.",
      .details =
          "Adds, replaces and deletes the assets under PREFIX in one revision, or changes "
          "nothing. Live edits are replaced too, so look first with --dry-run or diff. Existing "
          "clocks are left alone. PREFIX defaults to --prefix, or to the folder's settings.",
      .words = {"DIR|PACK [PREFIX]", 1, 2},
      .flags =
          WithEditFlags(WithImportFlags({kContentPrefix, kApplyAll, kMaxDeletes, kUnchangedSince})),
      .examples = {"apply game.pack level1 --dry-run", "apply levels --prefix staging",
                   "apply game.pack --all --unchanged-since 41 --note 'release 1.2'"},
      .run = RunApply};
}

}  // namespace curvecast::cli
