#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/client/cli/folder/ledger.h"

namespace curvecast::cli {

// The version of each asset on one server that this user last published, and that each of the
// user's files last held. The server's history cannot tell that: two people may have one login
// name, an edit keeps an asset's `source`, and compaction forgets authors.
//
// It is kept in the StateFolder. Damaged lines are dropped. While one of these lives, the user's
// other commands wait for theirs.
class KnownVersions {
 public:
  // Stands for an author or a file.
  using Holder = uint64_t;
  [[nodiscard]] static Holder Author(const std::string& name);
  [[nodiscard]] static Holder File(const Path& path);

  explicit KnownVersions(const std::string& server);

  // Whether `fingerprint` is that of the holder's last version, or of one sent with no answer.
  [[nodiscard]] bool Holds(const std::string& name, Holder holder, uint64_t fingerprint) const;
  // The server time at which the holder's last version was live. 0 if there is none.
  [[nodiscard]] double LastMs(const std::string& name, Holder holder) const;

  // Before `fingerprint` is sent to replace `live_fingerprint`.
  void NoteSent(const std::string& name, Holder holder, uint64_t fingerprint,
                uint64_t live_fingerprint);
  void NoteLive(const std::string& name, Holder holder, uint64_t fingerprint, double server_ms);

  [[nodiscard]] Result<> Save() const;

  // Where other things about this server can be kept.
  [[nodiscard]] const Result<Path>& folder() const { return folder_; }

 private:
  struct Version {
    Holder holder = 0;
    uint64_t fingerprint = 0;
    uint64_t sent_fingerprint = 0;
    double server_ms = 0;
  };

  [[nodiscard]] Version Find(const std::string& name, Holder holder) const;
  void Set(const std::string& name, const Version& version);

  Result<Path> folder_;
  std::optional<Ledger::Lock> lock_;
  // By the asset's name, with the one that was set last at the end.
  std::map<std::string, std::vector<Version>> versions_;
};

}  // namespace curvecast::cli
