#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace curvecast {

// A part of the catalog: all that lies under any of some prefixes.
class Folders {
 public:
  // `folder` has no slash at its end. An empty one is the whole catalog.
  void Add(std::string_view folder);

  // In order, and with none that lies inside another.
  [[nodiscard]] const std::vector<std::string>& list() const { return folders_; }
  [[nodiscard]] bool empty() const { return folders_.empty(); }
  [[nodiscard]] bool whole() const { return !empty() && folders_.front().empty(); }

  // The folder that `name` is under, or null.
  [[nodiscard]] const std::string* Around(std::string_view name) const;
  [[nodiscard]] bool Holds(std::string_view name) const { return Around(name) != nullptr; }
  [[nodiscard]] bool Covers(const Folders& other) const;

  // The prefixes that make up what this shares with `prefix`.
  [[nodiscard]] std::vector<std::string> SharedWith(const std::string& prefix) const;

  // For a message: `"level1", "match/7"`. A long list is cut short.
  [[nodiscard]] std::string Text() const;

  bool operator==(const Folders&) const = default;

 private:
  std::vector<std::string> folders_;
};

}  // namespace curvecast
