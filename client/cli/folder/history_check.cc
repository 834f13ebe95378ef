#include "curvecast/client/cli/folder/history_check.h"

#include <algorithm>
#include <vector>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/folder/source_files.h"

namespace curvecast::cli {
namespace {

class HistoryCheck {
 public:
  HistoryCheck(const Client& client, const LiveAssets& live, std::map<std::string, Agreed>& ledger)
      : client_(client), live_(live), ledger_(ledger) {}

  Result<std::set<std::string>> Run() {
    std::vector<std::string> differing;
    for (auto& [name, agreed] : ledger_) {
      const auto live = live_.assets.find(name);
      const uint64_t fingerprint = live == live_.assets.end() ? 0 : live->second.fingerprint;
      if (fingerprint != 0 && fingerprint == agreed.fingerprint) {
        Renew(agreed, live->second.stored.revision());
      } else if (agreed.fingerprint != 0 &&
                 (fingerprint == 0 || fingerprint != agreed.sent_fingerprint)) {
        differing.push_back(name);
      }
    }
    if (auto looked = LookBack(differing); !looked) return Forward(looked);
    // What one asset shows about the history holds for those that show nothing.
    if (is_other_history_) {
      for (const std::string& name : unsure_) ledger_.at(name).in_other_history = true;
    }
    return std::move(unsure_);
  }

 private:
  void Renew(Agreed& agreed, uint64_t revision) {
    if (revision != agreed.revision && revision <= agreed.last_revision) is_other_history_ = true;
    agreed.revision = revision;
    agreed.last_revision = std::max(revision, live_.last_change);
    agreed.in_other_history = false;
  }

  Result<> LookBack(const std::vector<std::string>& names) {
    if (names.empty()) return {};
    v1::ListRevisionsRequest no_commits;
    no_commits.set_before_revision(0);
    const auto kept = client_.ListRevisions(no_commits);
    if (!kept) return Forward(kept);

    std::map<uint64_t, std::vector<std::string>> by_revision;
    for (const std::string& name : names) {
      by_revision[std::max(ledger_.at(name).revision, kept->oldest_revision())].push_back(name);
    }
    for (const auto& [revision, group] : by_revision) {
      Result<v1::GetResponse> then;
      if (revision <= live_.revision) then = GetExisting(client_, group, revision);
      if (!then) return Forward(then);
      std::map<std::string_view, const v1::StoredAsset*> found;
      for (const v1::StoredAsset& stored : then->assets()) found[stored.spec().name()] = &stored;
      for (const std::string& name : group) Weigh(name, revision, found[name]);
    }
    return {};
  }

  // `then` is the asset at `revision`, or null if there was none.
  void Weigh(const std::string& name, uint64_t revision, const v1::StoredAsset* then) {
    Agreed& agreed = ledger_.at(name);
    if (then != nullptr && FingerprintOf(then->spec()) == agreed.fingerprint) {
      agreed.in_other_history = false;
    } else if ((then != nullptr ? then->revision() : revision) > agreed.last_revision) {
      unsure_.insert(name);
    } else {
      if (!agreed.in_other_history) is_other_history_ = true;
      agreed.in_other_history = true;
      if (then == nullptr && !live_.assets.contains(name)) ledger_.erase(name);
    }
  }

  const Client& client_;
  const LiveAssets& live_;
  std::map<std::string, Agreed>& ledger_;
  std::set<std::string> unsure_;
  // Whether the history has been replaced since the ledger was last checked.
  bool is_other_history_ = false;
};

}  // namespace

Result<std::set<std::string>> CheckHistory(const Client& client, const LiveAssets& live,
                                           std::map<std::string, Agreed>& ledger) {
  return HistoryCheck(client, live, ledger).Run();
}

}  // namespace curvecast::cli
