#include "curvecast/client/cli/catalog/source.h"

#include <algorithm>
#include <set>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

Result<Targets> TargetsInFile(const Arguments& arguments, const AssetFiles& files) {
  const std::vector<v1::Asset>& assets = files.assets();
  Targets found{.names = arguments.words(), .files = files};
  if (found.names.empty()) {
    for (const v1::Asset& asset : assets) found.names.push_back(asset.name());
  }
  for (const std::string& name : found.names) {
    const auto asset = std::ranges::find(assets, name, &v1::Asset::name);
    if (asset == assets.end()) {
      return Fail(ErrorCode::kNotFound, "{}: holds no asset {}; its first is {}",
                  arguments.Text(kFile), Quoted(name), Quoted(assets[0].name()));
    }
    *found.targets.emplace_back().mutable_asset() = *asset;
  }
  return found;
}

Result<v1::ListRevisionsResponse> ServersRevisions(const Client& client, const std::string& prefix,
                                                   uint64_t before, uint64_t limit) {
  v1::ListRevisionsRequest request;
  request.set_prefix(prefix);
  request.set_before_revision(before);
  v1::ListRevisionsResponse all;
  do {
    request.set_page_size(std::min<uint64_t>(limit - all.commits_size(), 1000));
    const auto page = client.ListRevisions(request);
    if (!page) return Forward(page);
    all.clear_next_before_revision();
    all.MergeFrom(*page);
    request.set_before_revision(page->next_before_revision());
  } while (all.has_next_before_revision() && static_cast<uint64_t>(all.commits_size()) < limit);
  return all;
}

}  // namespace

Present Source::present() const {
  if (const Client* client = std::get_if<Client>(&from_)) return *client;
  return Present(history().now_ms);
}

Result<v1::Moment> Source::MomentOf(const Arguments& arguments) const {
  auto moment = cli::MomentOf(arguments, present());
  // What is in memory was taken through the overlay already.
  const Client* client = std::get_if<Client>(&from_);
  if (!moment || client == nullptr) return moment;
  if (auto set = SetOverlay(arguments, *client, *moment); !set) return Forward(set);
  return moment;
}

Result<v1::GetResponse> Source::Get(const v1::GetRequest& request) const {
  if (const Client* client = std::get_if<Client>(&from_)) return GetInBatches(*client, request);
  return AskInMemory<v1::GetResponse>(request);
}

template <typename Reply, typename Request>
Result<Reply> Source::AllPagesInMemory(Request request) const {
  Reply all;
  do {
    const auto page = AskInMemory<Reply>(request);
    if (!page) return Forward(page);
    all.MergeFrom(*page);
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

Result<v1::ListResponse> Source::List(const std::string& prefix, const v1::Moment& moment) const {
  if (const Client* client = std::get_if<Client>(&from_)) return ListUnder(*client, prefix, moment);
  v1::ListRequest request;
  request.set_prefix(prefix);
  *request.mutable_moment() = moment;
  return AllPagesInMemory<v1::ListResponse>(request);
}

Result<v1::DiffResponse> Source::Diff(const v1::DiffRequest& request) const {
  if (const Client* client = std::get_if<Client>(&from_)) return client->Diff(request);
  return AllPagesInMemory<v1::DiffResponse>(request);
}

Result<v1::ListRevisionsResponse> Source::Revisions(const std::string& prefix, uint64_t before,
                                                    uint64_t limit) const {
  if (const Client* client = std::get_if<Client>(&from_)) {
    return ServersRevisions(*client, prefix, before, limit);
  }
  const std::vector<SnapshotPtr>& snapshots = history().timeline->snapshots();
  v1::ListRevisionsResponse listed;
  listed.mutable_stamp()->set_revision(snapshots.back()->revision());
  listed.set_oldest_revision(snapshots.front()->revision());
  // A pack does not say what its first revision changed.
  for (size_t i = snapshots.size() - 1; i > 0; --i) {
    v1::Commit commit = snapshots[i]->header();
    commit.clear_follows();
    commit.clear_changes();
    for (const v1::Change& change : snapshots[i]->header().changes()) {
      if (IsUnder(change.name(), prefix)) *commit.add_changes() = change;
    }
    if (commit.revision() >= before || commit.changes().empty()) continue;
    if (static_cast<uint64_t>(listed.commits_size()) == limit) {
      listed.set_next_before_revision(commit.revision() + 1);
      break;
    }
    *listed.add_commits() = std::move(commit);
  }
  return listed;
}

Result<Targets> Source::TargetsOf(const Arguments& arguments) const {
  if (arguments.Has(kFile)) return TargetsInFile(arguments, files_);
  Targets found{.names = arguments.words()};
  if (found.names.empty()) return InvalidArgument("give an asset's NAME, or a --file");
  if (auto checked = CheckNames(found.names); !checked) return Forward(checked);
  for (const std::string& name : found.names) found.targets.emplace_back().set_name(name);
  return found;
}

Result<Targets> Source::OneTargetOf(const Arguments& arguments) const {
  auto found = TargetsOf(arguments);
  if (found && found->names.size() > 1) {
    return InvalidArgument("{}: holds several assets, so name one of them: {}",
                           arguments.Text(kFile), Join(found->names, ", "));
  }
  return found;
}

Result<Targets> Source::TargetsOf(const Arguments& arguments, v1::Moment& moment,
                                  bool (*wanted)(std::string_view kind)) const {
  if (!arguments.Has(kRecursive)) return TargetsOf(arguments);
  std::vector<std::string> prefixes = arguments.words();
  if (prefixes.empty()) prefixes.emplace_back();
  Targets found{.files = files_};
  std::set<std::string> seen;
  for (const std::string& prefix : prefixes) {
    const auto listed = List(prefix, moment);
    if (!listed) return Forward(listed);
    moment.set_revision(listed->stamp().revision());
    bool any = false;
    for (const v1::AssetSummary& asset : listed->assets()) {
      if (!wanted(asset.kind()) || (arguments.Has(kFile) && !files_.Holds(asset.name()))) continue;
      any = true;
      if (!seen.insert(asset.name()).second) continue;
      found.names.push_back(asset.name());
      found.targets.emplace_back().set_name(asset.name());
    }
    if (any) continue;
    return Fail(ErrorCode::kNotFound, "no assets{} under {}",
                listed->assets().empty() ? "" : " of a kind that fits", Quoted(prefix));
  }
  return found;
}

}  // namespace curvecast::cli
