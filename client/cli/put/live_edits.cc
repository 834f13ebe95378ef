#include "curvecast/client/cli/put/live_edits.h"

#include <algorithm>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

std::string EditBy(const v1::Commit& commit) {
  return fmt::format(
      "was {} live at revision {} by {}",
      commit.has_rollback_revision() ? "rolled back" : "changed", commit.revision(),
      commit.author().empty() ? "someone who gave no name" : Quoted(commit.author()));
}

}  // namespace

Result<std::string> LiveEdits::Describe(const v1::StoredAsset& live, KnownVersions::Holder file) {
  const std::string& name = live.spec().name();
  const KnownVersions::Holder author = KnownVersions::Author(author_);
  // Times still compare after a backup is restored, which revisions do not.
  const double last_ms = std::max(known_.LastMs(name, author), known_.LastMs(name, file));

  // The author's own edit may be built on another's, so this goes back to the last put.
  v1::StoredAsset earlier;
  for (const v1::StoredAsset* version = &live;; version = &earlier) {
    const bool is_live = version == &live;
    const uint64_t fingerprint = FingerprintOf(version->spec());
    if (known_.Holds(name, author, fingerprint) || known_.Holds(name, file, fingerprint)) break;
    const auto found = CommitOf(*version);
    if (!found) return Forward(found);
    if (*found == nullptr) {
      if (!is_live) break;
      return fmt::format("was changed live at revision {}, whose author was lost in a compaction",
                         live.revision());
    }
    const v1::Commit& commit = **found;
    const bool is_since_last = last_ms > 0 && commit.publish_ms() > last_ms;
    if (commit.author() != author_ && (is_live || is_since_last)) return EditBy(commit);
    if (!is_since_last || commit.has_rollback_revision()) break;
    if (is_login_) return EditBy(commit) + ", from another machine or program";

    auto before = GetExisting(client_, {name}, version->revision() - 1);
    if (!before && before.error().code != ErrorCode::kOutOfRange) return Forward(before);
    if (!before || before->assets().empty()) break;
    earlier = std::move(*before->mutable_assets(0));
  }
  return std::string();
}

Result<const v1::Commit*> LiveEdits::CommitOf(const v1::StoredAsset& version) {
  auto known = commits_.find(version.revision());
  if (known == commits_.end()) {
    v1::ListRevisionsRequest request;
    request.set_prefix(version.spec().name());
    request.set_before_revision(version.revision() + 1);
    request.set_page_size(1);
    auto page = client_.ListRevisions(request);
    if (!page) return Forward(page);
    known = commits_.emplace(version.revision(), std::nullopt).first;
    if (!page->commits().empty() && page->commits(0).revision() == version.revision()) {
      known->second = page->commits(0);
      known->second->clear_changes();
    }
  }
  return known->second ? &*known->second : nullptr;
}

}  // namespace curvecast::cli
