#include "curvecast/client/cli/folder/workspace.h"

#include <algorithm>
#include <utility>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

Comparison::Verdict Judge(uint64_t local, uint64_t live, const Agreed& agreed) {
  if (local == live) return Comparison::kInStep;
  const bool live_is_ours =
      live == agreed.fingerprint || (live != 0 && live == agreed.sent_fingerprint);
  if (live_is_ours) return Comparison::kEditedHere;
  if (agreed.in_other_history) return Comparison::kConflict;
  return local == agreed.fingerprint ? Comparison::kEditedLive : Comparison::kConflict;
}

}  // namespace

std::string Comparison::Label() const {
  return (place.empty() ? "" : place + ": ") + AssetLabel(name);
}

std::string Comparison::LiveEdit() const {
  if (in_other_history) {
    return fmt::format(
        "{} in a history that lacks your last version, as after a restore or with a new store",
        live == nullptr ? "was deleted"
                        : fmt::format("is live from revision {}", live->revision()));
  }
  if (live == nullptr) return "was deleted live";
  return fmt::format("was changed live at revision {}", live->revision());
}

std::string Comparison::Conflict() const {
  const std::string cause =
      in_other_history ? "it " + LiveEdit()
      : has_agreed     ? fmt::format("it {}, and {} here", LiveEdit(), local ? "edited" : "deleted")
                       : fmt::format(
                             "another version is live from revision {}, which this folder has "
                                 "never had",
                             live->revision());
  return fmt::format(
      "{}: conflict: {}. Keep yours with push --force{}, or take the live one with "
      "pull --force",
      Label(), cause, local ? "" : " --prune");
}

Workspace::Workspace(SourceFiles sources, Client client, const std::string& server)
    : sources_(std::move(sources)),
      client_(std::move(client)),
      server_(server),
      ledger_(sources_.root(), server, sources_.prefix()) {}

Result<> Workspace::Refresh(bool with_strangers, Findings& findings, const SaveWatcher* watcher) {
  if (auto read = sources_.Refresh(watcher); !read) return read;
  if (auto loaded = ledger_.Load(); !loaded) return loaded;
  IndexFiles(findings);
  auto unsure = FetchLive(with_strangers).and_then([&] {
    return CheckHistory(client_, live_, ledger_.assets);
  });
  if (!unsure) {
    // A server that comes back may have another store, where the same revisions mean other things.
    live_.assets.clear();
    return Forward(unsure);
  }
  unsure_ = std::move(*unsure);
  return {};
}

bool Workspace::ServerHasMoved() {
  v1::GetRequest nothing;
  const auto got = client_.Get(nothing);
  if (!got || got->stamp().revision() < live_.revision) live_.assets.clear();
  return !got || got->stamp().revision() != live_.revision;
}

void Workspace::IndexFiles(Findings& findings) {
  local_.clear();
  held_.clear();
  std::set<std::string> known;
  for (const auto& [name, agreed] : ledger_.assets) {
    for (Path file = agreed.file; file.has_relative_path(); file = file.parent_path()) {
      known.insert(file);
    }
  }
  for (const auto& [file, source] : sources_.files()) {
    if (source.kind == SourceFile::kAssets) {
      const std::vector<std::string>& notes = source.imported.notes;
      findings.notes.insert(findings.notes.end(), notes.begin(), notes.end());
      for (size_t i = 0; i < source.imported.assets.size(); ++i) IndexAsset({file, i}, findings);
    } else if (source.kind == SourceFile::kUnfinished) {
      Hold(file);
      findings.notes.push_back(source.reason);
    } else if (source.kind == SourceFile::kBroken || known.contains(file)) {
      Hold(file);
      findings.problems.push_back(source.reason);
    } else if (source.kind == SourceFile::kUnsure) {
      findings.notes.push_back(source.reason + " (passed over)");
    } else {
      findings.passed_over.push_back(source.reason);
    }
  }
}

void Workspace::IndexAsset(const Local& local, Findings& findings) {
  const std::string& name = sources_.files().at(local.file).imported.assets[local.index].name();
  const auto [entry, is_new] = local_.emplace(name, local);
  if (is_new) return;
  // The file that had the name keeps it, so that a stray copy does not hold up the original.
  const auto agreed = ledger_.assets.find(name);
  const std::string owner = agreed == ledger_.assets.end() ? "" : agreed->second.file;
  Local loser = local;
  if (local.file == owner && entry->second.file != owner) std::swap(loser, entry->second);
  Hold(loser.file);
  if (entry->second.file != owner) Hold(entry->second.file);
  findings.problems.push_back(fmt::format("{}: {}: name: is already used at {}", PlaceOf(loser),
                                          AssetLabel(name), PlaceOf(entry->second)));
}

Result<> Workspace::FetchLive(bool with_strangers) {
  v1::ListRequest request;
  request.set_prefix(sources_.prefix());
  const auto listed = client_.List(request);
  if (!listed) return Forward(listed);
  std::map<std::string, LiveAsset> before = std::move(live_.assets);
  live_ = {.revision = listed->stamp().revision(), .server_ms = listed->stamp().server_ms()};
  strangers_ = 0;
  std::vector<std::string> stale;
  for (const v1::AssetSummary& summary : listed->assets()) {
    const std::string& name = summary.name();
    if (!with_strangers && !local_.contains(name) && !ledger_.assets.contains(name)) {
      if (summary.kind() != "clock") ++strangers_;
      continue;
    }
    live_.last_change = std::max(live_.last_change, summary.revision());
    // The store may have been replaced unseen, so what a push could overwrite is always read anew.
    if (auto old = before.extract(name); old &&
                                         old.mapped().stored.revision() == summary.revision() &&
                                         IsLocal(name, old.mapped().fingerprint)) {
      live_.assets.insert(std::move(old));
    } else {
      stale.push_back(name);
    }
  }
  return Fetch(stale).and_then([&] { return FetchUnlisted(); });
}

// A token with a prefix lists only what is under it. The rest has not been deleted.
Result<> Workspace::FetchUnlisted() {
  std::vector<std::string> names;
  for (const auto& [name, agreed] : ledger_.assets) {
    if (agreed.fingerprint != 0 && !live_.assets.contains(name)) names.push_back(name);
  }
  return Fetch(names);
}

Result<> Workspace::Fetch(const std::vector<std::string>& names) {
  if (names.empty()) return {};
  auto got = GetExisting(client_, names, live_.revision);
  if (!got) return Forward(got);
  for (v1::StoredAsset& stored : *got->mutable_assets()) {
    LiveAsset& live = live_.assets[stored.spec().name()];
    live.fingerprint = FingerprintOf(stored.spec());
    live.stored = std::move(stored);
  }
  return {};
}

bool Workspace::IsLocal(const std::string& name, uint64_t fingerprint) const {
  const auto local = local_.find(name);
  return local != local_.end() &&
         sources_.files().at(local->second.file).fingerprints[local->second.index] == fingerprint;
}

std::string Workspace::PlaceOf(const Local& local) const {
  const std::vector<int>& lines = sources_.files().at(local.file).imported.lines;
  const int line = local.index < lines.size() ? lines[local.index] : 0;
  return sources_.Label(local.file) + (line > 0 ? fmt::format(": line {}", line) : "");
}

bool Workspace::IsHeld(const Comparison& asset) const {
  if (asset.local != nullptr) return held_.contains(asset.file);
  // An asset that is in no file may have moved into one that is broken.
  const std::string leaf = asset.name.substr(asset.name.rfind('/') + 1);
  return std::any_of(held_.begin(), held_.end(), [&](const std::string& file) {
    const std::string& text = sources_.files().at(file).text;
    return IsUnder(asset.file, file) || Path(file).filename() == Path(asset.file).filename() ||
           Path(file).filename().string().starts_with(leaf + '.') ||
           text.find('"' + leaf + '"') != std::string::npos ||
           text.find('/' + leaf + '"') != std::string::npos;
  });
}

std::vector<Comparison> Workspace::Compare() const {
  std::map<std::string, Comparison> by_name;
  for (const auto& [name, agreed] : ledger_.assets) {
    Comparison& asset = by_name[name];
    asset.file = agreed.file;
    asset.place = sources_.Label(agreed.file);
    asset.has_agreed = agreed.fingerprint != 0;
    asset.in_other_history = agreed.in_other_history;
    asset.is_history_unsure = unsure_.contains(name);
  }
  for (const auto& [name, local] : local_) {
    const SourceFile& source = sources_.files().at(local.file);
    Comparison& asset = by_name[name];
    asset.file = local.file;
    asset.place = PlaceOf(local);
    asset.index = local.index;
    asset.local = &source.imported.assets[local.index];
    asset.local_fingerprint = source.fingerprints[local.index];
  }
  for (const auto& [name, live] : live_.assets) {
    by_name[name].live = &live.stored;
    by_name[name].live_fingerprint = live.fingerprint;
  }

  std::vector<Comparison> assets;
  for (auto& [name, asset] : by_name) {
    asset.name = name;
    if (IsHeld(asset)) continue;
    const auto agreed = ledger_.assets.find(name);
    asset.verdict = Judge(asset.local_fingerprint, asset.live_fingerprint,
                          agreed == ledger_.assets.end() ? Agreed() : agreed->second);
    assets.push_back(std::move(asset));
  }
  return assets;
}

void Workspace::Agree(const Comparison& asset, uint64_t revision) {
  if (asset.local == nullptr) {
    ledger_.assets.erase(asset.name);
    return;
  }
  ledger_.assets[asset.name] = {.fingerprint = asset.local_fingerprint,
                                .revision = revision,
                                .last_revision = std::max(revision, live_.last_change),
                                .source_hash = HashOf(asset.local->source()),
                                .file = asset.file};
}

}  // namespace curvecast::cli
