#include "curvecast/core/world/revisions/commit.h"

#include <algorithm>

#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

v1::Commit WithoutPuts(const v1::Commit& commit) {
  v1::Commit header;
  header.set_revision(commit.revision());
  header.set_commit_id(commit.commit_id());
  header.set_effect_ms(commit.effect_ms());
  header.set_publish_ms(commit.publish_ms());
  header.set_author(commit.author());
  header.set_note(commit.note());
  header.set_request_id(commit.request_id());
  *header.mutable_deletes() = commit.deletes();
  *header.mutable_changes() = commit.changes();
  header.set_request_hash(commit.request_hash());
  if (commit.has_rollback_revision()) header.set_rollback_revision(commit.rollback_revision());
  return header;
}

v1::Commit FirstCommit(uint64_t commit_id, double server_ms) {
  v1::Commit commit;
  commit.set_commit_id(commit_id);
  commit.set_effect_ms(server_ms);
  commit.set_publish_ms(server_ms);
  v1::StoredAsset& main = *commit.add_puts();
  main.mutable_spec()->set_name(std::string(kMainClock));
  main.mutable_spec()->mutable_clock();
  *main.mutable_state()->mutable_clock() = NewClock(server_ms);
  *commit.add_changes() = MakeChange(main.spec().name(), v1::Change::ADDED);
  return commit;
}

Result<> CheckLead(double lead_ms) {
  constexpr double kMaxLeadMs = 2000;
  if (lead_ms >= 0 && lead_ms <= kMaxLeadMs) return {};
  return InvalidArgument("must be from 0 to {}, got {}", kMaxLeadMs, lead_ms);
}

v1::Change MakeChange(const std::string& name, v1::Change::Kind kind) {
  v1::Change change;
  change.set_name(name);
  change.set_kind(kind);
  return change;
}

size_t CutToFit(google::protobuf::RepeatedPtrField<v1::Change>& changes, size_t most,
                size_t bytes) {
  constexpr size_t kFramingBytes = 3;
  int kept = 0;
  for (size_t used = 0; kept < changes.size() && static_cast<size_t>(kept) < most; ++kept) {
    used += changes[kept].ByteSizeLong() + kFramingBytes;
    if (used > bytes) break;
  }
  const int cut = changes.size() - kept;
  changes.DeleteSubrange(kept, cut);
  return cut;
}

void SortByName(google::protobuf::RepeatedPtrField<v1::Change>& changes) {
  internal::Sort(changes.pointer_begin(), changes.pointer_end(),
                 [](const v1::Change* a, const v1::Change* b) { return a->name() < b->name(); });
}

}  // namespace curvecast
