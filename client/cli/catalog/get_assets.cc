#include "curvecast/client/cli/catalog/get_assets.h"

#include <algorithm>
#include <set>

#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr int kMostNamesInAGet = 4096;
// Up to this many calls are quicker than listing a large catalog.
constexpr size_t kMostSingleGets = 100;

void AppendAssets(v1::GetResponse& from, v1::GetResponse& to) {
  for (v1::StoredAsset& asset : *from.mutable_assets()) *to.add_assets() = std::move(asset);
}

// The deepest folder that holds all of `names`, of which there is at least one.
std::string SharedFolder(const std::vector<std::string>& names) {
  std::string folder = names.front();
  for (const std::string& name : names) {
    while (!IsUnder(name, folder)) {
      const size_t slash = folder.rfind('/');
      folder.resize(slash == std::string::npos ? 0 : slash);
    }
  }
  return folder;
}

Result<v1::GetResponse> GetListed(const Client& client, const std::vector<std::string>& names,
                                  v1::GetRequest request) {
  v1::ListRequest list;
  list.set_prefix(SharedFolder(names));
  list.set_page_size(10'000);
  *list.mutable_moment() = request.moment();
  const auto listed = client.List(list);
  if (!listed) return Forward(listed);
  std::set<std::string_view> existing;
  for (const v1::AssetSummary& summary : listed->assets()) existing.insert(summary.name());
  request.clear_names();
  for (const std::string& name : names) {
    if (existing.contains(name)) request.add_names(name);
  }
  return GetInBatches(client, request);
}

}  // namespace

Result<v1::GetResponse> GetInBatches(const Client& client, const v1::GetRequest& request) {
  v1::GetRequest part;
  *part.mutable_moment() = request.moment();
  v1::GetResponse all;
  int batch = kMostNamesInAGet;
  while (!all.has_stamp() || all.assets_size() < request.names_size()) {
    const int count = std::min(batch, request.names_size() - all.assets_size());
    const auto first = request.names().begin() + all.assets_size();
    part.mutable_names()->Assign(first, first + count);
    auto got = client.Get(part);
    if (!got && got.error().code == ErrorCode::kResourceExhausted && count > 1) {
      batch = count / 2;
      continue;
    }
    if (!got) return got;
    if (!all.has_stamp()) *all.mutable_stamp() = got->stamp();
    part.mutable_moment()->set_revision(all.stamp().revision());
    AppendAssets(*got, all);
    // A few large assets must not slow down all the small ones after them.
    batch = std::min(2 * batch, kMostNamesInAGet);
  }
  return all;
}

Result<v1::GetResponse> GetExisting(const Client& client, const std::vector<std::string>& names,
                                    uint64_t revision) {
  v1::GetRequest request;
  request.mutable_moment()->set_revision(revision);
  request.mutable_names()->Assign(names.begin(), names.end());
  auto all = GetInBatches(client, request);
  if (all || all.error().code != ErrorCode::kNotFound) return all;
  if (names.size() > kMostSingleGets) return GetListed(client, names, std::move(request));
  v1::GetResponse existing;
  if (names.size() == 1) return existing;
  for (const std::string& name : names) {
    auto one = GetExisting(client, {name}, revision);
    if (!one) return one;
    AppendAssets(*one, existing);
  }
  return existing;
}

}  // namespace curvecast::cli
