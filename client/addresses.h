#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

// The nodes that ClientOptions::address lists. Never empty, so that a bad address fails when it is
// used, like any other.
inline std::vector<std::string> SplitAddresses(std::string_view list) {
  constexpr std::string_view kBetween = ", \t\r\n";
  std::vector<std::string> addresses;
  for (size_t start = 0; (start = list.find_first_not_of(kBetween, start)) < list.size();) {
    start += addresses.emplace_back(list.substr(start, list.find_first_of(kBetween, start) - start))
                 .size();
  }
  if (addresses.empty()) addresses.emplace_back();
  return addresses;
}

}  // namespace curvecast
