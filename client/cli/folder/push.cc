#include "curvecast/client/cli/folder/push.h"

#include <algorithm>

#include "curvecast/client/cli/folder/push_to_overlay.h"
#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

// How often to start over because someone published between the comparison and the publish.
constexpr int kMostRaces = 8;

using Batch = std::vector<Comparison>;

bool IsRefusal(const Error& error) {
  return error.code == ErrorCode::kInvalidArgument || error.code == ErrorCode::kOutOfRange ||
         error.code == ErrorCode::kFailedPrecondition ||
         error.code == ErrorCode::kResourceExhausted;
}

bool MovesThings(const v1::Asset& spec) {
  return spec.has_mover() || spec.has_spline() || spec.has_route();
}

// One try at a push, against one state of the server.
class Attempt {
 public:
  Attempt(Workspace& workspace, const PushOptions& options, Findings& findings)
      : workspace_(workspace), options_(options), findings_(findings) {}

  Result<v1::PublishResponse> Run() {
    if (auto fresh = workspace_.Refresh(/*with_strangers=*/false, findings_, options_.watcher);
        !fresh) {
      return Forward(fresh);
    }
    if (options_.watcher != nullptr) DoubtFolder();
    while (true) {
      const Batch batch = Plan();
      auto published = Send(batch);
      if (!published && IsRefusal(published.error()) && SetAside(batch, published.error()))
        continue;
      findings_.problems.insert(findings_.problems.end(), planned_.problems.begin(),
                                planned_.problems.end());
      findings_.notes.insert(findings_.notes.end(), planned_.notes.begin(), planned_.notes.end());
      return published;
    }
  }

 private:
  // A folder that was moved, unmounted or is being made anew looks like one with all deleted.
  void DoubtFolder() {
    const bool is_replaced = options_.watcher->IsRootReplaced();
    const bool is_empty = !workspace_.sources().HasAssets();
    if (!is_replaced && !is_empty) return;
    why_not_prune_ =
        fmt::format("{}: {}, so --watch prunes nothing", workspace_.sources().root().string(),
                    is_replaced ? "was replaced by another folder" : "holds no assets");
    // An empty stand-in must not inherit the memory of the folder that was here.
    can_save_ = !(is_replaced && is_empty);
  }

  Batch Plan() {
    planned_ = {};
    restarted_.clear();
    Batch batch;
    for (Comparison& asset : workspace_.Compare()) {
      if (kept_.contains(asset.name)) continue;
      if (asset.local != nullptr ? WantsPut(asset) : WantsDelete(asset)) {
        batch.push_back(std::move(asset));
      } else if (asset.verdict == Comparison::kInStep) {
        workspace_.Agree(asset, asset.live != nullptr ? asset.live->revision() : 0);
        if (options_.restart_all && asset.live != nullptr && MovesThings(asset.live->spec()))
          restarted_.push_back(asset.live);
      }
    }
    if (options_.prune && workspace_.strangers() > 0) {
      planned_.notes.push_back(
          fmt::format("--prune leaves the live assets that this folder has never held ({})",
                      workspace_.strangers()));
    }
    return batch;
  }

  bool WantsPut(const Comparison& asset) {
    if (asset.verdict == Comparison::kInStep) {
      // Its file has moved, or it names another source.
      return asset.has_agreed && asset.local->source() != asset.live->spec().source() &&
             HashOf(asset.local->source()) != workspace_.ledger().assets.at(asset.name).source_hash;
    }
    if (asset.verdict == Comparison::kEditedHere || options_.force) return true;
    if (asset.verdict == Comparison::kConflict) {
      planned_.problems.push_back(asset.Conflict());
    } else {
      planned_.notes.push_back(
          fmt::format("{}: {}. Pull before you edit it, or undo that with push --force",
                      asset.Label(), asset.LiveEdit()));
    }
    return false;
  }

  bool WantsDelete(const Comparison& asset) {
    if (asset.live == nullptr || asset.live->spec().has_clock()) return false;
    if (!options_.prune) {
      planned_.notes.push_back(asset.Label() +
                               ": is in no file now, and stays live without --prune");
      return false;
    }
    if (!why_not_prune_.empty()) {
      if (std::count(planned_.notes.begin(), planned_.notes.end(), why_not_prune_) == 0) {
        planned_.notes.push_back(why_not_prune_);
      }
      return false;
    }
    // Its file may be away only for the length of a save.
    if (options_.watcher != nullptr && !workspace_.sources().files().contains(asset.file) &&
        !options_.watcher->IsSettled(asset.file, std::nullopt)) {
      return false;
    }
    if (asset.verdict == Comparison::kEditedHere) return true;
    if (asset.verdict != Comparison::kConflict) return false;
    if (!options_.force) planned_.problems.push_back(asset.Conflict());
    return options_.force;
  }

  [[nodiscard]] v1::PublishRequest RequestFor(const Batch& batch) const {
    v1::PublishRequest request = options_.header;
    for (const Comparison& asset : batch) {
      if (asset.local != nullptr) {
        *request.add_puts() = *asset.local;
      } else {
        request.add_deletes(asset.name);
      }
      (*request.mutable_expected_revisions())[asset.name] = asset.live ? asset.live->revision() : 0;
    }
    for (const v1::StoredAsset* live : restarted_) {
      *request.add_puts() = live->spec();
      (*request.mutable_expected_revisions())[live->spec().name()] = live->revision();
    }
    return request;
  }

  Result<v1::PublishResponse> Send(const Batch& batch) {
    if (batch.empty() && restarted_.empty()) {
      Save();
      v1::PublishResponse nothing;
      nothing.mutable_stamp()->set_revision(workspace_.revision());
      return nothing;
    }
    // If the answer is lost, the next push must not take this one for someone else's edit.
    std::map<std::string, Agreed>& ledger = workspace_.ledger().assets;
    const std::map<std::string, Agreed> before = ledger;
    for (const Comparison& asset : batch) {
      Agreed& agreed = ledger[asset.name];
      if (asset.verdict == Comparison::kEditedHere && asset.live != nullptr) {
        agreed.fingerprint = asset.live_fingerprint;
        agreed.revision = asset.live->revision();
        agreed.last_revision = workspace_.revision();
        agreed.in_other_history = false;
      }
      agreed.sent_fingerprint = asset.local_fingerprint;
      agreed.file = asset.file;
    }
    Save();

    auto published = workspace_.client().Publish(RequestFor(batch));
    if (options_.header.dry_run() || (!published && IsRefusal(published.error()))) {
      ledger = before;
    } else if (published) {
      for (const Comparison& asset : batch) workspace_.Agree(asset, published->stamp().revision());
      TellPut(batch, published->stamp().server_ms());
    }
    Save();
    return published;
  }

  // A later put must not take these versions for the edits of someone with the same login name.
  void TellPut(const Batch& batch, double server_ms) const {
    KnownVersions known(workspace_.server());
    for (const Comparison& asset : batch) {
      if (asset.local == nullptr) continue;
      for (const auto holder : {KnownVersions::Author(options_.header.author()),
                                KnownVersions::File(workspace_.sources().root() / asset.file)}) {
        known.NoteLive(asset.name, holder, asset.local_fingerprint, server_ms);
      }
    }
    std::ignore = known.Save();  // At worst, put asks for --force.
  }

  // A folder that cannot be written to can still be pushed.
  void Save() {
    if (options_.header.dry_run() || !can_save_) return;
    const Result<> saved = workspace_.ledger().Save();
    can_save_ = saved.has_value();
    if (!saved) {
      findings_.notes.push_back(saved.error().message + ", so a later push may need --force");
    }
  }

  // Takes what the server refused out of the next plan. False if nothing is to blame.
  bool SetAside(const Batch& batch, const Error& refusal) {
    const std::string& message = refusal.message;
    auto culprit = std::find_if(batch.begin(), batch.end(), [&](const Comparison& asset) {
      return message.starts_with(AssetLabel(asset.name) + ":");
    });
    // The refusal may be in the name of a live asset that needs one of these as it is.
    if (culprit == batch.end() && refusal.code == ErrorCode::kFailedPrecondition) {
      culprit = std::find_if(batch.begin(), batch.end(), [&](const Comparison& asset) {
        return message.find(Quoted(asset.name)) != std::string::npos;
      });
    }
    if (culprit == batch.end()) {
      return refusal.code == ErrorCode::kResourceExhausted && SetAsideTooLarge(batch);
    }
    findings_.problems.push_back(fmt::format("{}: {}", culprit->place, message));
    if (culprit->local != nullptr) {
      workspace_.Hold(culprit->file);
    } else {
      kept_.insert(culprit->name);
    }
    return true;
  }

  // Tries each file by itself.
  bool SetAsideTooLarge(const Batch& batch) {
    std::map<std::string, v1::PublishRequest> by_file;
    for (const Comparison& asset : batch) {
      if (asset.local != nullptr) *by_file[asset.file].add_puts() = *asset.local;
    }
    bool found = false;
    for (auto& [file, request] : by_file) {
      request.set_dry_run(true);
      const auto tried = workspace_.client().Publish(request);
      if (tried || tried.error().code != ErrorCode::kResourceExhausted) continue;
      findings_.problems.push_back(workspace_.sources().Label(file) + ": " + tried.error().message);
      workspace_.Hold(file);
      found = true;
    }
    return found;
  }

  Workspace& workspace_;
  const PushOptions& options_;
  Findings& findings_;
  // What the latest plan left out.
  Findings planned_;
  // What is in step, and is put again only for the sake of the restart.
  std::vector<const v1::StoredAsset*> restarted_;
  // Names that the server will not delete.
  std::set<std::string> kept_;
  // Empty if the folder can be trusted.
  std::string why_not_prune_;
  bool can_save_ = true;
};

}  // namespace

Result<v1::PublishResponse> Push(Workspace& workspace, const PushOptions& options,
                                 Findings& findings) {
  const Ledger::Lock lock(workspace.sources().root());
  for (int races = 0;; ++races) {
    findings = {};
    auto published = options.overlay.empty() ? Attempt(workspace, options, findings).Run()
                                             : PushToOverlay(workspace, options, findings);
    if (published || published.error().code != ErrorCode::kAborted || races == kMostRaces) {
      return published;
    }
  }
}

}  // namespace curvecast::cli
