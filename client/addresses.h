#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

namespace curvecast {

// The nodes that ClientOptions::address lists. Never empty, so that a bad address fails when it is
// used, like any other.
inline std::vector<std::string> SplitAddresses(std::string list) {
  std::replace(list.begin(), list.end(), ',', ' ');
  std::istringstream words(list);
  std::vector<std::string> addresses;
  for (std::string address; words >> address;) addresses.push_back(address);
  if (addresses.empty()) addresses.emplace_back();
  return addresses;
}

}  // namespace curvecast
