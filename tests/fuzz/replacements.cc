// The target for a publish's replacements.

#include <map>
#include <optional>
#include <set>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/publish/draft.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/require.h"
#include "curvecast/tests/support/long_assets.h"

namespace curvecast {
namespace {

v1::Commit CommitOf(const Applied& applied) {
  v1::Commit commit = applied.snapshot->header();
  for (const EntryPtr& put : applied.puts) *commit.add_puts() = put->stored();
  return commit;
}

// Revision 1 of a catalog with lists of each kind, long and short.
struct ListCatalog {
  ListCatalog() {
    v1::PublishRequest request;
    *request.add_puts() = LongSpline("road", 260);
    *request.add_puts() = LongSpline("lane", 5);
    *request.add_puts() = LongTrack("door", 300);
    v1::Asset& draft_door = *request.add_puts() = LongTrack("ann/door", 3);
    draft_door.set_overlay("ann");
    v1::Asset& walk = *request.add_puts();
    walk.set_name("walk");
    for (int i = 0; i < 20; ++i) walk.mutable_frame_track()->add_frames()->set_duration_ms(80 + i);
    v1::Asset& car = *request.add_puts();
    car.set_name("car");
    car.mutable_mover()->set_spline("road");
    car.mutable_mover()->set_speed(9);
    const auto draft = Draft::Create(empty, request);
    Require(draft.has_value(), "the catalog is valid");
    const Applied applied = draft->Apply(/*commit_id=*/2, 0, 0);
    published = applied.snapshot;
    loaded = empty->After(CommitOf(applied));
  }

  SnapshotPtr empty = Snapshot().After(FirstCommit(/*commit_id=*/1, 0));
  // The same assets. Only those of the first share their items with later versions.
  SnapshotPtr published;
  SnapshotPtr loaded;
};

// False if `replacement` breaks a rule of catalog.proto. `done` has the indexes replaced so far.
bool ReplaceByHand(const v1::Replacement& replacement, v1::Asset& whole, std::set<int64_t>& done) {
  const v1::Asset& items = replacement.items();
  if (items.kind_case() != whole.kind_case() || !whole.overlay().empty()) return false;
  bool is_valid = false;
  ForLongList(items, [&](auto list_of, auto list_in) {
    v1::Asset bare;
    bare.set_name(items.name());
    list_in(bare) = list_of(items);
    if (list_of(items).empty() || CanonicalBytes(bare) != CanonicalBytes(items)) return;
    int64_t index = replacement.first();
    for (const auto& item : list_of(items)) {
      if (index >= list_of(whole).size() || !done.insert(index).second) return;
      list_in(whole)[static_cast<int>(index++)] = item;
    }
    is_valid = true;
  });
  return is_valid;
}

// The request with puts in place of its replacements, unless one of those breaks a rule.
std::optional<v1::PublishRequest> AsWholePuts(const Snapshot& base, v1::PublishRequest request) {
  std::map<std::string, v1::Asset> wholes;
  std::map<std::string, std::set<int64_t>> done;
  for (const v1::Replacement& replacement : request.replacements()) {
    const std::string& name = replacement.items().name();
    const EntryPtr& entry = base.Find(name);
    if (!entry || !request.expected_revisions().contains(name)) return std::nullopt;
    v1::Asset& whole = wholes.try_emplace(name, entry->spec()).first->second;
    if (!ReplaceByHand(replacement, whole, done[name])) return std::nullopt;
  }
  request.clear_replacements();
  for (auto& [name, whole] : wholes) *request.add_puts() = std::move(whole);
  return request;
}

}  // namespace

bool FuzzReplacements(std::string_view input) {
  static const ListCatalog kCatalog;
  v1::PublishRequest request;
  if (!request.ParseFromString(std::string(input)) || request.replacements().empty()) return false;
  // Unknown fields are refused before any other is read, and an id's hash is that of the request.
  request.DiscardUnknownFields();
  request.clear_request_id();
  if (request.expected_revisions().empty()) {
    for (const v1::Replacement& replacement : request.replacements())
      (*request.mutable_expected_revisions())[replacement.items().name()] = 1;
  }
  const SnapshotPtr& base = input.size() % 2 == 0 ? kCatalog.published : kCatalog.loaded;
  const SnapshotPtr earlier = request.has_rollback() ? kCatalog.empty : nullptr;

  const auto by_replacing = Draft::Create(base, request, earlier);
  const auto puts = AsWholePuts(*base, request);
  if (!puts) {
    Require(!by_replacing, "a replacement that breaks a rule is refused");
    return false;
  }
  const auto by_putting = Draft::Create(base, *puts, earlier);
  Require(by_replacing.has_value() == by_putting.has_value(),
          "a replacement is taken if the whole put is, and only then");
  if (!by_putting || by_putting->changes().empty()) {
    Require(!by_replacing || by_replacing->changes().empty(), "no change makes no commit");
    return by_putting.has_value();
  }

  const Applied applied = by_replacing->Apply(/*commit_id=*/3, 5000, 5250);
  const v1::Commit commit = CommitOf(applied);
  Require(CanonicalBytes(commit) == CanonicalBytes(CommitOf(by_putting->Apply(3, 5000, 5250))),
          "a replacement makes the commit that the whole put does");
  for (const v1::StoredAsset& put : commit.puts())
    Require(base->CheckPatch(put).has_value(), "the commit's patches fit");
  const SnapshotPtr replayed = base->After(commit);
  for (const v1::Asset& want : puts->puts()) {
    // A put leaves a clock as it is.
    if (want.has_clock()) continue;
    Require(SameSpec(applied.snapshot->Find(want.name())->spec(), want) &&
                SameSpec(replayed->Find(want.name())->spec(), want),
            "the server, and whoever reads its commit, have the whole asset");
  }
  return true;
}

}  // namespace curvecast
