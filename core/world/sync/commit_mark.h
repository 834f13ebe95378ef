#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace curvecast {

// With this header, a request names the newest commit that its client has seen, and a reply names
// a newer one. That keeps a client from going back when it moves to another node.
inline constexpr std::string_view kSeenHeader = "curvecast-seen";

// A commit as that header writes it: REVISION, or REVISION-COMMIT_ID.
struct CommitMark {
  uint64_t revision = 0;
  // 0 if it is not known.
  uint64_t commit_id = 0;

  [[nodiscard]] static std::optional<CommitMark> Parse(std::string_view text) {
    CommitMark mark;
    const char* end = text.data() + text.size();
    auto read = std::from_chars(text.data(), end, mark.revision);
    if (read.ec == std::errc() && read.ptr != end && *read.ptr == '-') {
      read = std::from_chars(read.ptr + 1, end, mark.commit_id);
    }
    return read.ec == std::errc() && read.ptr == end ? std::optional(mark) : std::nullopt;
  }

  [[nodiscard]] std::string Text() const {
    return std::to_string(revision) + '-' + std::to_string(commit_id);
  }
};

}  // namespace curvecast
