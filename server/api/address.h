#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace curvecast {

struct Address {
  // As it was written, so an IPv6 address keeps its brackets.
  std::string host;
  uint16_t port = 0;

  // The host as the system's calls take it.
  [[nodiscard]] std::string BareHost() const {
    return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
  }
};

// The parts of HOST:PORT, or nothing unless it has both.
[[nodiscard]] inline std::optional<Address> SplitAddress(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  Address address{std::string(text.substr(0, colon))};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
  if (error != std::errc() || stop != end) return std::nullopt;
  return address;
}

}  // namespace curvecast
