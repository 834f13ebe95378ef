#pragma once

#include <map>
#include <optional>
#include <string>

#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

// Tells the live versions that one author may put over from the edits of others.
class LiveEdits {
 public:
  // `is_login` says that `author` is only a login name, which people on other machines may share.
  LiveEdits(const Client& client, const KnownVersions& known, std::string author, bool is_login)
      : client_(client), known_(known), author_(std::move(author)), is_login_(is_login) {}

  // Whose edit would be lost if `file` replaced `live`, as in `was changed live at revision 7 by
  // "ada"`. Empty if nobody's would.
  [[nodiscard]] Result<std::string> Describe(const v1::StoredAsset& live,
                                             KnownVersions::Holder file);

 private:
  // The commit that made `version`, without its changes. Null if it has been compacted.
  [[nodiscard]] Result<const v1::Commit*> CommitOf(const v1::StoredAsset& version);

  const Client& client_;
  const KnownVersions& known_;
  std::string author_;
  bool is_login_;
  std::map<uint64_t, std::optional<v1::Commit>> commits_;
};

}  // namespace curvecast::cli
