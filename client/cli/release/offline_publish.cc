#include "curvecast/client/cli/release/offline_publish.h"

#include <map>
#include <set>

#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/draft.h"
#include "curvecast/core/world/publish/publish_limits.h"
#include "curvecast/core/world/revisions/dependency_order.h"

namespace curvecast::cli {
namespace {

v1::Asset ClockNamed(std::string_view name) {
  v1::Asset clock;
  clock.set_name(std::string(name));
  clock.mutable_clock();
  return clock;
}

SnapshotPtr NewCatalog() {
  v1::Commit commit;
  v1::StoredAsset& main_clock = *commit.add_puts();
  *main_clock.mutable_spec() = ClockNamed(kMainClock);
  *main_clock.mutable_state()->mutable_clock() = NewClock(0);
  return Snapshot().After(std::move(commit));
}

Result<> CheckAssetSize(const v1::Asset& asset) {
  const AssetSize size = KindOf(asset).size(asset);
  const struct {
    size_t count;
    size_t most;
    const char* what;
  } limits[] = {
      {static_cast<size_t>(size.points), kDefaultPointsPerAsset, "points, markers or stops"},
      {static_cast<size_t>(size.keys), kDefaultKeysPerAsset, "keys, frames or markers"},
      {asset.ByteSizeLong(), kDefaultPublishBytes, "bytes"}};
  for (const auto& [count, most, what] : limits) {
    if (count <= most) continue;
    return Fail(ErrorCode::kResourceExhausted, "{}: at most {} {} in one asset, got {}",
                AssetLabel(asset.name()), most, what, count);
  }
  return {};
}

// The draft refers to `publish`.
Result<Draft> DraftOnNewCatalog(const v1::PublishRequest& publish) {
  for (const v1::Asset& asset : publish.puts()) {
    if (auto fits = CheckAssetSize(asset); !fits) return Forward(fits);
  }
  return Draft::Create(NewCatalog(), publish);
}

// A mover's timing does not depend on its path, so it is tried on a straight line.
Result<> CheckTimingAlone(const v1::Asset& asset) {
  const v1::Mover& given = asset.mover();
  if (!given.has_speed() && !given.has_duration_ms() && !given.has_drive()) return {};
  v1::PublishRequest publish;
  v1::Asset& line = *publish.add_puts();
  line.set_name(asset.name() == "line" ? "other line" : "line");
  for (const double x : {0, 1}) line.mutable_spline()->add_points()->add_position(x);
  v1::Asset& stand_in = *publish.add_puts();
  stand_in.set_name(asset.name());
  v1::Mover& mover = *stand_in.mutable_mover();
  mover.set_spline(line.name());
  mover.set_start_ms(given.start_ms());
  if (given.has_speed()) mover.set_speed(given.speed());
  if (given.has_duration_ms()) mover.set_duration_ms(given.duration_ms());
  if (given.has_drive()) {
    *mover.mutable_drive() = given.drive();
    mover.mutable_drive()->clear_limit();
  }
  return DraftOnNewCatalog(publish).map([](const Draft& /*draft*/) {});
}

// Whether `reference`, one of those of `asset`, moves with it.
bool IsRelative(v1::Asset asset, size_t index, const Reference& reference) {
  asset.set_name("elsewhere/" + asset.name());
  return ReferencesOf(asset)[index].target != reference.target;
}

// Sorts assets into those that can be compiled without a catalog, and those that cannot.
class PartialCheck {
 public:
  PartialCheck(const AssetFiles& files, bool partial) : files_(files), partial_(partial) {}

  // Call it for an asset's parts first.
  Result<> Add(const v1::Asset& asset, const std::vector<Reference>& references) {
    bool is_whole = true;
    for (size_t i = 0; i < references.size(); ++i) {
      const Reference& reference = references[i];
      if (unchecked_.contains(reference.target)) is_whole = false;
      if (files_.Holds(reference.target) || reference.target == kMainClock) continue;
      const bool is_clock = reference.kind == v1::Asset::kClock;
      is_whole = is_whole && is_clock;
      if (!partial_ && IsRelative(asset, i, reference)) {
        return Fail(ErrorCode::kFailedPrecondition,
                    "{}: {}: needs {}, which is in none of these files; add its file, or --partial",
                    AssetLabel(asset.name()), reference.field, Quoted(reference.target));
      }
      if (!outside_.insert(reference.target).second) continue;
      if (is_clock) *publish_.add_puts() = ClockNamed(reference.target);
      PrintAside(fmt::format("note: {}: {}: {}: {} is in none of these files, so it is not checked",
                             files_.PlaceOf(asset.name()), AssetLabel(asset.name()),
                             reference.field, Quoted(reference.target)));
    }
    if (is_whole) {
      *publish_.add_puts() = asset;
      return {};
    }
    unchecked_.insert(asset.name());
    return CheckAssetSize(asset).and_then([&] { return CheckTimingAlone(asset); });
  }

  [[nodiscard]] Result<> Finish() const {
    return DraftOnNewCatalog(publish_).map([](const Draft& /*draft*/) {});
  }

 private:
  const AssetFiles& files_;
  bool partial_;
  v1::PublishRequest publish_;
  std::set<std::string> outside_;
  std::set<std::string> unchecked_;
};

}  // namespace

Result<v1::Pack> BuildPack(const AssetFiles& files) {
  v1::PublishRequest publish;
  publish.mutable_puts()->Assign(files.assets().begin(), files.assets().end());
  const auto draft = DraftOnNewCatalog(publish);
  if (!draft) return files.Locate(draft.error());
  if (publish.ByteSizeLong() > kDefaultPublishBytes ||
      files.assets().size() > kDefaultAssetsPerCall) {
    PrintAside(
        "note: this is more than a server takes in one publish, unless its --max-publish-bytes and "
        "--max-assets allow it");
  }

  v1::Pack pack;
  pack.set_evaluator_version(kEvaluatorVersion);
  v1::Commit& snapshot = *pack.mutable_snapshot();
  snapshot.set_revision(1);
  draft->Apply(0, 0, 0).snapshot->ForEach("", [&](const EntryPtr& entry) {
    v1::StoredAsset& put = *snapshot.add_puts();
    *put.mutable_spec() = entry->spec();
    put.set_revision(1);
    if (put.spec().has_clock()) *put.mutable_state()->mutable_clock() = NewClock(0);
    return true;
  });
  // Every build is revision 1, so this is what tells two apart.
  snapshot.set_commit_id(HashOf(CanonicalBytes(snapshot)));
  return pack;
}

Result<> CheckWithoutCatalog(const AssetFiles& files, bool partial) {
  std::vector<const v1::Asset*> by_name;
  for (const v1::Asset& asset : files.assets()) {
    // An overlay's asset means nothing without the shared level.
    if (asset.overlay().empty()) by_name.push_back(&asset);
  }
  std::ranges::sort(by_name, {}, &v1::Asset::name);
  const auto spec = [&](size_t i) -> const v1::Asset& { return *by_name[i]; };
  const auto name = [&](size_t i) -> const std::string& { return spec(i).name(); };
  const auto references_of = [&](size_t i) { return ReferencesOf(spec(i)); };
  PartialCheck check(files, partial);
  Result<> ok;
  for (DependencyOrder order(by_name.size()); ok && !order.done();) {
    const auto [i, references] = order.Next({name, references_of});
    ok = order.acyclic();
    if (ok) ok = check.Add(spec(i), references);
  }
  if (ok) ok = check.Finish();
  return ok ? ok : files.Locate(ok.error());
}

}  // namespace curvecast::cli
