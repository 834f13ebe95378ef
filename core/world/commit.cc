#include "curvecast/core/world/commit.h"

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
  return header;
}

v1::Commit FirstCommit(uint64_t commit_id, double server_ms) {
  v1::Commit commit;
  commit.set_commit_id(commit_id);
  commit.set_effect_ms(server_ms);
  commit.set_publish_ms(server_ms);
  return commit;
}

}  // namespace curvecast
