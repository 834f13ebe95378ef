#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"
#include "curvecast/core/world/revisions/shared_slot.h"
#include "curvecast/server/api/access/folders.h"

namespace curvecast {

using Digest = std::array<unsigned char, 32>;

[[nodiscard]] Digest Sha256(std::string_view bytes);

// What one token allows.
struct Grant {
  // Of the token, which itself is not kept.
  Digest digest{};
  // Never empty, and it covers `writes`.
  Folders reads;
  Folders writes;
  // The longest lead of a publish, unless it may write the whole catalog.
  double max_lead_ms = 0;

  // Whether it has a prefix, for reading or for writing.
  [[nodiscard]] bool limited() const {
    return !reads.whole() || !(writes.empty() || writes.whole());
  }
};

// The tokens that a server accepts. No error repeats any part of one, or of their file. Immutable:
// share it freely between threads.
class Tokens {
 public:
  // Each line is "read-only|read-write TOKEN [PREFIX]", a comment or empty. A token on several
  // lines has the access of them all. An error names the line. Each grant gets `max_lead_ms`.
  [[nodiscard]] static Result<Tokens> Parse(std::string_view text, double max_lead_ms);

  // The grant for the value of an Authorization header, or else kUnauthenticated. The time taken
  // does not depend on how much of a token is right.
  [[nodiscard]] Result<std::shared_ptr<const Grant>> Find(
      std::optional<std::string_view> authorization) const;

  // The grant, or null, of a token that has been found before. It lives as long as this does.
  [[nodiscard]] const Grant* WithDigest(const Digest& digest) const;

  [[nodiscard]] size_t size() const { return grants_.size(); }

 private:
  // In order of digest. A stream keeps its own grant, and not every file that there has been.
  std::vector<std::shared_ptr<const Grant>> grants_;
};

// The tokens in force. It is never empty.
using CurrentTokens = SharedSlot<Tokens>;

}  // namespace curvecast
