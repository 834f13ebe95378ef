#include "curvecast/client/formats/import/names.h"

#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

// Leaves room for the number that tells repeats apart.
constexpr size_t kMostBytes = kMaxNameBytes - 10;

std::string LegalPart(std::string_view part) {
  if (part == "." || part == "..") return "_";
  std::string legal;
  for (size_t i = 0; i < part.size(); ++i) {
    const auto byte = static_cast<unsigned char>(part[i]);
    const bool is_c1 = byte == 0xC2 && i + 1 < part.size() && (part[i + 1] & 0xE0) == 0x80;
    if (is_c1) ++i;
    legal += is_c1 || byte < 0x20 || byte == 0x7F ? '_' : part[i];
  }
  return legal;
}

std::string LegalName(std::string_view folder, std::string_view relative) {
  std::string text = AsUtf8(relative);
  size_t size = std::min(text.size(), kMostBytes - std::min(kMostBytes, folder.size()));
  while (size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  text.resize(size);
  std::string name(folder);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (!Trim(part).empty()) name = JoinName(name, LegalPart(Trim(part)));
  }
  return name;
}

}  // namespace

void NameInside(std::string_view folder, std::span<v1::Asset> assets) {
  // A name that the author wrote is never taken by another's number.
  std::set<std::string> taken;
  for (v1::Asset& asset : assets) {
    asset.set_name(LegalName(folder, asset.name()));
    taken.insert(asset.name());
  }
  std::map<std::string, int> uses;
  for (v1::Asset& asset : assets) {
    int& number = uses[asset.name()];
    if (++number == 1) continue;
    while (!taken.insert(fmt::format("{}_{}", asset.name(), number)).second) ++number;
    asset.set_name(fmt::format("{}_{}", asset.name(), number));
  }
}

std::vector<std::string> DistinctFolderNames(const std::vector<std::string>& names,
                                             std::string_view noun) {
  std::vector<std::string> wanted;
  std::vector<std::string> given(names.size());
  std::set<std::string> taken;
  for (size_t i = 0; i < names.size(); ++i) {
    std::string name = LegalPart(Trim(names[i]));
    std::replace(name.begin(), name.end(), '/', '_');
    if (name.empty()) name = fmt::format("{}{}", noun, i);
    if (name == names[i] && taken.insert(name).second) given[i] = name;
    wanted.push_back(std::move(name));
  }
  std::map<std::string, int> numbers;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!given[i].empty()) continue;
    int& number = numbers.try_emplace(wanted[i], 1).first->second;
    given[i] = wanted[i];
    while (!taken.insert(given[i]).second) given[i] = fmt::format("{}_{}", wanted[i], ++number);
  }
  return given;
}

void LabelYDown(v1::Asset& asset) { asset.mutable_labels()->insert({"y", "down"}); }

}  // namespace curvecast
