#include "curvecast/server/api/access/folders.h"

#include <algorithm>

#include "curvecast/core/world/assets/name.h"

namespace curvecast {

void Folders::Add(std::string_view folder) {
  if (Holds(folder)) return;
  std::erase_if(folders_, [&](const std::string& inner) { return IsUnder(inner, folder); });
  folders_.emplace(std::lower_bound(folders_.begin(), folders_.end(), folder), folder);
}

const std::string* Folders::Around(std::string_view name) const {
  for (const std::string& folder : folders_) {
    if (IsUnder(name, folder)) return &folder;
  }
  return nullptr;
}

bool Folders::Covers(const Folders& other) const {
  return std::ranges::all_of(other.folders_, [&](const std::string& one) { return Holds(one); });
}

std::vector<std::string> Folders::SharedWith(const std::string& prefix) const {
  if (Holds(FolderOf(prefix))) return {prefix};
  std::vector<std::string> inside;
  for (const std::string& folder : folders_) {
    if (IsUnder(folder, prefix)) inside.push_back(folder);
  }
  return inside;
}

std::string Folders::Text() const {
  constexpr size_t kMostNamed = 4;
  std::string text;
  for (size_t i = 0; i < folders_.size(); ++i) {
    if (i == kMostNamed) return fmt::format("{} and {} more", text, folders_.size() - i);
    text += (i == 0 ? "" : ", ") + Quoted(folders_[i]);
  }
  return text;
}

}  // namespace curvecast
