#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

using Digest = std::array<unsigned char, 32>;

[[nodiscard]] Digest Sha256(std::string_view bytes);

// What one token allows.
struct Grant {
  // Of the token, which itself is not kept.
  Digest digest{};
  bool writes = false;
  // A folder, with no slash at its end. Empty for the whole catalog.
  std::string prefix;

  [[nodiscard]] bool limited() const { return !prefix.empty(); }
};

// The tokens that a server accepts. No error repeats any part of one, or of their file. Immutable:
// share it freely between threads.
class Tokens {
 public:
  // Each line is "read-only|read-write TOKEN [PREFIX]", a comment or empty. An error names the
  // line.
  [[nodiscard]] static Result<Tokens> Parse(std::string_view text);

  // The grant for the value of an Authorization header, or else kUnauthenticated. The time taken
  // does not depend on how much of a token is right.
  [[nodiscard]] Result<const Grant*> Find(std::optional<std::string_view> authorization) const;

  [[nodiscard]] size_t size() const { return grants_.size(); }

 private:
  std::vector<Grant> grants_;
};

}  // namespace curvecast
