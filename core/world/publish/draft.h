#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "curvecast/core/world/publish/edits.h"
#include "curvecast/core/world/revisions/snapshot.h"
#include "curvecast/v1/catalog.pb.h"

namespace curvecast {

// A commit, and the catalog after it.
struct Applied {
  // The commit's puts, which are patches where those are much smaller. The rest is in `snapshot`.
  std::vector<EntryPtr> puts;
  SnapshotPtr snapshot;
};

class Draft;

// What another try at a publish has from the one before.
struct Retry {
  // A draft of the same publish on an older base, whose compiled assets are used again.
  const Draft* draft = nullptr;
  // Called before each asset that must be compiled all the same. May be null.
  std::function<void()> before_compiling;
};

// A publish that has been checked and compiled against a snapshot. That is the slow half, and it
// comes before the time of effect is chosen so that it does not use up the lead. Both halves are
// pure functions, whose cost follows what changes and what refers to it.
class Draft {
 public:
  // Fails for the first thing wrong with `publish`. If that has a rollback, `earlier` must be the
  // revision that it names. `stop` ends it between two assets, with kCancelled.
  [[nodiscard]] static Result<Draft> Create(SnapshotPtr base, const v1::PublishRequest& publish,
                                            SnapshotPtr earlier = nullptr,
                                            const std::stop_token& stop = {},
                                            const Retry& retry = {});

  // What would change, in order of name. If nothing would, there must be no commit.
  [[nodiscard]] const google::protobuf::RepeatedPtrField<v1::Change>& changes() const {
    return header_.changes();
  }

  // The next revision.
  [[nodiscard]] Applied Apply(uint64_t commit_id, double publish_ms, double effect_ms) const;

 private:
  // An asset that the publish may put.
  struct Candidate {
    // It is in the request or the rollback; or its phases are reset; or a part of it may change.
    enum Cause { kPut, kReset, kDependent };
    const v1::Asset* spec;
    Cause cause;
  };

  [[nodiscard]] Result<> Stage(const v1::PublishRequest& publish, const std::stop_token& stop);
  [[nodiscard]] Result<> Delete(const std::string& name);
  [[nodiscard]] Result<> Put(const v1::Asset& spec);
  // The last try's entry for `spec`, if that is the same and has the same parts. Otherwise null.
  [[nodiscard]] EntryPtr Reusable(const v1::Asset& spec, const Parts& parts) const;
  // In order of name.
  [[nodiscard]] std::vector<Candidate> Candidates(const v1::PublishRequest& publish) const;
  // Whether an asset of `base_` compiles as it did, although it is now built on `parts`.
  [[nodiscard]] bool IsUnaffected(const v1::Asset& spec, std::span<const Reference> references,
                                  const Parts& parts) const;
  [[nodiscard]] bool IsReplaced(const v1::Asset& spec) const;
  // `spec` as a patch on its version in `base_`, which is found only once.
  [[nodiscard]] const std::optional<v1::StoredAsset>& PatchFor(const v1::Asset& spec);
  [[nodiscard]] Result<EntryPtr> Compiled(const Candidate& candidate,
                                          std::vector<Reference> references, Parts parts);
  // Makes `staged_`. Each asset is compiled after its parts, so a fault is reported where it is.
  [[nodiscard]] Result<> StagePuts(const std::vector<Candidate>& candidates,
                                   const std::stop_token& stop);
  [[nodiscard]] Result<> RollBack(std::string_view prefix, const Snapshot& earlier);
  [[nodiscard]] Result<> Schedule(const v1::ClockOperation& operation);
  void OperateClock(v1::StoredAsset& clock, double effect_ms) const;

  SnapshotPtr base_;
  v1::Commit header_;
  // The catalog after the publish, but with no new states or revisions yet.
  SnapshotPtr staged_;
  // What the request's `replacements` make. Its tries share them.
  std::shared_ptr<const std::vector<AssetVersion>> replaced_;
  // What goes into `staged_`: specs of the request, of `replaced_`, of `base_` and of a rollback's
  // revision.
  std::vector<const v1::Asset*> puts_;
  // These two are set only during Create.
  Retry retry_;
  std::map<const v1::Asset*, std::optional<v1::StoredAsset>> patches_;
  EditTerms terms_;
  std::map<std::string, std::vector<v1::ClockOperation>> operations_;
};

// The hash that a commit made by `publish` carries as `request_hash`.
[[nodiscard]] uint64_t RequestHash(const v1::PublishRequest& publish);

}  // namespace curvecast
