#include "curvecast/client/cli/catalog/local_copy.h"

#include <set>

namespace curvecast::cli {

Result<SnapshotPtr> LocalCopy(const Source& source, std::span<const v1::Asset> own,
                              const std::vector<std::string>& names, v1::Moment moment) {
  v1::Commit all;
  std::set<std::string> met;
  for (const v1::Asset& asset : own) {
    *all.add_puts()->mutable_spec() = asset;
    met.insert(asset.name());
  }
  v1::GetRequest request;
  const auto want = [&](const std::string& name) {
    if (met.insert(name).second) request.add_names(name);
  };
  for (const std::string& name : names) want(name);
  for (int seen = 0;; request.clear_names()) {
    for (; seen < all.puts_size(); ++seen) {
      for (const Reference& reference : ReferencesOf(all.puts(seen).spec())) {
        if (reference.kind != v1::Asset::kClock) want(reference.target);
      }
    }
    if (request.names().empty()) return Snapshot().After(std::move(all));
    *request.mutable_moment() = moment;
    const auto got = source.Get(request);
    if (!got) return Forward(got);
    all.mutable_puts()->MergeFrom(got->assets());
    moment.set_revision(got->stamp().revision());
  }
}

}  // namespace curvecast::cli
