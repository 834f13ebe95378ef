#include "curvecast/client/cli/folder/push_to_overlay.h"

#include <algorithm>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast::cli {
namespace {

class OverlayPush {
 public:
  OverlayPush(Workspace& workspace, const PushOptions& options, Findings& findings)
      : workspace_(workspace), options_(options), findings_(findings) {}

  Result<v1::PublishResponse> Run() {
    const auto fresh =
        workspace_.Refresh(/*with_strangers=*/false, findings_, options_.watcher).and_then([&] {
          return FetchOverlay();
        });
    if (!fresh) return Forward(fresh);
    while (true) {
      Plan();
      auto published = Send();
      if (!published && SetAside(published.error())) continue;
      findings_.notes.insert(findings_.notes.end(), notes_.begin(), notes_.end());
      // What is in step now may be edited live later, and must not then pass for an edit here.
      if (!options_.header.dry_run() && workspace_.sources().HasAssets())
        std::ignore = workspace_.ledger().Save();
      return published;
    }
  }

 private:
  Result<> FetchOverlay() {
    v1::GetRequest request;
    request.mutable_moment()->set_revision(workspace_.revision());
    const auto listed = ListOverlay(workspace_.client(), options_.overlay, request.moment());
    if (!listed) return Forward(listed);
    for (const v1::AssetSummary& asset : listed->assets()) request.add_names(asset.name());
    auto got = GetInBatches(workspace_.client(), request);
    if (!got) return Forward(got);
    for (v1::StoredAsset& stored : *got->mutable_assets()) {
      std::string name(SharedName(stored.spec()));
      stored_.emplace(std::move(name), std::move(stored));
    }
    return {};
  }

  void Plan() {
    request_ = options_.header;
    planned_.clear();
    notes_.clear();
    std::set<std::string> in_files;
    for (const Comparison& asset : workspace_.Compare()) {
      if (asset.local == nullptr) continue;
      in_files.insert(asset.name);
      if (asset.verdict == Comparison::kInStep) workspace_.Agree(asset, asset.live->revision());
      const bool is_edit = asset.verdict == Comparison::kEditedHere ||
                           asset.verdict == Comparison::kConflict ||
                           (asset.verdict == Comparison::kEditedLive && options_.force);
      if (is_edit && asset.local->has_clock()) {
        notes_.push_back(asset.Label() + ": is left out, since an overlay holds no clocks");
      } else if (is_edit) {
        PlanPut(asset);
      } else {
        PlanDrop(asset.name, asset);
      }
    }
    PlanPruning(in_files);
  }

  void PlanPut(const Comparison& asset) {
    if (asset.verdict == Comparison::kConflict && asset.has_agreed)
      notes_.push_back(
          fmt::format("{}: {}, which the overlay hides", asset.Label(), asset.LiveEdit()));
    const auto old = stored_.find(asset.name);
    if (old != stored_.end() &&
        FingerprintOf(AsShared(old->second.spec())) == asset.local_fingerprint)
      return;
    const v1::Asset& put = *request_.add_puts() = InOverlay(*asset.local, options_.overlay);
    (*request_.mutable_expected_revisions())[put.name()] =
        old != stored_.end() ? old->second.revision() : 0;
    planned_[put.name()] = asset;
  }

  void PlanDrop(const std::string& name, const Comparison& asset) {
    const auto old = stored_.find(name);
    if (old == stored_.end() || kept_.contains(old->second.spec().name())) return;
    const std::string& stored_name = old->second.spec().name();
    request_.add_deletes(stored_name);
    (*request_.mutable_expected_revisions())[stored_name] = old->second.revision();
    planned_[stored_name] = asset;
  }

  void PlanPruning(const std::set<std::string>& in_files) {
    const SourceFiles& sources = workspace_.sources();
    // An asset that seems to be in no file may be in one that is broken, or being saved.
    const auto is_unfinished = [](const auto& file) {
      return file.second.kind == SourceFile::kUnfinished;
    };
    if (!findings_.problems.empty() || !sources.HasAssets() ||
        std::ranges::any_of(sources.files(), is_unfinished) ||
        (options_.watcher != nullptr && options_.watcher->IsRootReplaced()))
      return;
    for (const auto& [name, stored] : stored_) {
      if (in_files.contains(name) || !IsUnder(name, sources.prefix())) continue;
      const std::string& file = stored.spec().source();
      if (!options_.prune) {
        notes_.push_back(AssetLabel(name) +
                         ": is in no file, and stays in the overlay without --prune");
      } else if (options_.watcher == nullptr || sources.files().contains(file) ||
                 options_.watcher->IsSettled(file, std::nullopt)) {
        PlanDrop(name, {});
      }
    }
  }

  Result<v1::PublishResponse> Send() {
    if (planned_.empty()) {
      v1::PublishResponse nothing;
      nothing.mutable_stamp()->set_revision(workspace_.revision());
      return nothing;
    }
    auto published = workspace_.client().Publish(request_);
    if (!published || request_.dry_run()) return published;
    // A later put must not take these versions for someone else's edits.
    KnownVersions known(workspace_.server());
    for (const v1::Asset& put : request_.puts()) {
      known.NoteLive(put.name(), KnownVersions::Author(request_.author()), FingerprintOf(put),
                     published->stamp().server_ms());
    }
    std::ignore = known.Save();  // At worst, put asks for --force.
    return published;
  }

  // Takes what the server refused out of the next plan. False if nothing is to blame.
  bool SetAside(const Error& refusal) {
    if (refusal.code == ErrorCode::kAborted) return false;
    for (const auto& [name, asset] : planned_) {
      if (!refusal.message.starts_with(AssetLabel(name) + ":")) continue;
      findings_.problems.push_back((asset.place.empty() ? "" : asset.place + ": ") +
                                   refusal.message);
      if (asset.local != nullptr) workspace_.Hold(asset.file);
      kept_.insert(name);
      return true;
    }
    return false;
  }

  Workspace& workspace_;
  const PushOptions& options_;
  Findings& findings_;
  // The overlay's assets, by their shared names.
  std::map<std::string, v1::StoredAsset> stored_;
  // The latest plan, with the origin of each name that it puts or deletes.
  v1::PublishRequest request_;
  std::map<std::string, Comparison> planned_;
  std::vector<std::string> notes_;
  // Names that the server will not delete.
  std::set<std::string> kept_;
};

}  // namespace

Result<v1::PublishResponse> PushToOverlay(Workspace& workspace, const PushOptions& options,
                                          Findings& findings) {
  return OverlayPush(workspace, options, findings).Run();
}

}  // namespace curvecast::cli
