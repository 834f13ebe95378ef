#include "curvecast/client/cli/put/put.h"

#include <map>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/put/live_edits.h"
#include "curvecast/client/cli/put/retry.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

// How often to start over because someone published between the check and the publish.
constexpr int kMostPutRaces = 8;
constexpr size_t kMostEditsNamed = 20;

class Putter {
 public:
  Putter(const Client& client, const AssetFiles& files, const PutOptions& options)
      : client_(client),
        files_(files),
        options_(options),
        known_(options.server),
        request_(options.header) {
    std::map<std::string, KnownVersions::Holder> holders;
    for (size_t i = 0; i < files.assets().size(); ++i) {
      const v1::Asset& asset = *request_.add_puts() = files.assets()[i];
      const auto [file, is_new] = holders.try_emplace(files.PathOf(i));
      if (is_new) file->second = KnownVersions::File(file->first);
      items_[asset.name()] = {.file = file->second, .fingerprint = FingerprintOf(asset)};
    }
  }

  Result<v1::PublishResponse> Run() {
    for (int races = 0;; ++races) {
      *request_.mutable_expected_revisions() = options_.header.expected_revisions();
      if (!request_.request_id().empty()) {
        auto first = FirstAnswer(client_, known_, request_);
        if (!first) return Forward(first);
        if (*first) return std::move(**first);
      }
      if (auto checked = options_.force ? Result<>() : Check(); !checked) return Forward(checked);
      auto published = Send();
      if (published) return published;
      if (!IsRace(published.error()) || races == kMostPutRaces) {
        return files_.Locate(published.error());
      }
    }
  }

 private:
  struct Item {
    KnownVersions::Holder file = 0;
    uint64_t fingerprint = 0;
    // 0 if there is none, or it was not looked at.
    uint64_t live_fingerprint = 0;
  };

  // Looks at the live versions, and makes the request expect them.
  Result<> Check() {
    std::vector<std::string> names;
    auto& expected = *request_.mutable_expected_revisions();
    for (auto& [name, item] : items_) {
      item.live_fingerprint = 0;
      if (expected.insert({name, 0}).second) names.push_back(name);
    }
    const auto live = client_.Get({}).and_then([&](const v1::GetResponse& newest) {
      return GetExisting(client_, names, newest.stamp().revision());
    });
    if (!live) return Forward(live);

    LiveEdits edits(client_, known_, request_.author(), options_.author_is_login);
    size_t count = 0;
    std::string lines;
    for (const v1::StoredAsset& stored : live->assets()) {
      const std::string& name = stored.spec().name();
      Item& item = items_.at(name);
      item.live_fingerprint = FingerprintOf(stored.spec());
      if (stored.spec().has_clock()) {
        expected.erase(name);  // No put replaces a clock.
        continue;
      }
      expected[name] = stored.revision();
      if (item.live_fingerprint == item.fingerprint) continue;
      const auto edit = edits.Describe(stored, item.file);
      if (!edit) return Forward(edit);
      if (edit->empty() || ++count > kMostEditsNamed) continue;
      lines += fmt::format("\n  {}: {}: {}", files_.PlaceOf(name), AssetLabel(name), *edit);
    }
    if (count == 0) return {};
    return Fail(ErrorCode::kFailedPrecondition,
                "conflict: nothing was put, since that would replace {}:{}{}\n"
                "See the live version with get, and replace it with put --force",
                Counted(count, "live edit"), lines, count > kMostEditsNamed ? "\n  ..." : "");
  }

  Result<v1::PublishResponse> Send() {
    if (request_.dry_run()) return client_.Publish(request_);
    // If the answer is lost, the next put must not take this one for someone else's edit. A failure
    // to save is told once, below.
    ForEachHolder([&](const std::string& name, KnownVersions::Holder holder, const Item& item) {
      known_.NoteSent(name, holder, item.fingerprint, item.live_fingerprint);
    });
    std::ignore = known_.Save();
    if (!request_.request_id().empty()) std::ignore = RememberExpectations(known_, request_);

    auto published = client_.Publish(request_);
    if (!published) return published;
    ForEachHolder([&](const std::string& name, KnownVersions::Holder holder, const Item& item) {
      known_.NoteLive(name, holder, item.fingerprint, published->stamp().server_ms());
    });
    if (const Result<> saved = known_.Save(); !saved) {
      PrintAside(fmt::format("note: {}, so a later put may need --force", saved.error().message));
    }
    return published;
  }

  // Visits those who hold each asset's new version. One that was live already may be another's
  // work, so it is the file's but not the author's.
  template <typename Visit>
  void ForEachHolder(const Visit& visit) const {
    const KnownVersions::Holder author = KnownVersions::Author(request_.author());
    for (const auto& [name, item] : items_) {
      if (item.live_fingerprint != item.fingerprint || known_.Holds(name, author, item.fingerprint))
        visit(name, author, item);
      visit(name, item.file, item);
    }
  }

  // Whether an expectation that Check added has failed, or an earlier try has landed meanwhile.
  [[nodiscard]] bool IsRace(const Error& error) const {
    if (error.code == ErrorCode::kAlreadyExists) return true;
    for (const auto& [name, revision] : options_.header.expected_revisions()) {
      if (error.message.starts_with(AssetLabel(name) + ":")) return false;
    }
    return error.code == ErrorCode::kAborted;
  }

  const Client& client_;
  const AssetFiles& files_;
  const PutOptions& options_;
  KnownVersions known_;
  v1::PublishRequest request_;
  // By name.
  std::map<std::string, Item> items_;
};

}  // namespace

Result<v1::PublishResponse> PutFiles(const Client& client, const AssetFiles& files,
                                     const PutOptions& options) {
  return Putter(client, files, options).Run();
}

}  // namespace curvecast::cli
