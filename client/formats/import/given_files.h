#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "curvecast/core/result.h"

namespace curvecast {

// Files that were handed over together, with no folders. While this lives, the imports of its
// thread find their side files among them, and never look at the disk.
class GivenFiles {
 public:
  // `bytes_by_name` must outlive this.
  explicit GivenFiles(const std::map<std::string, std::string>& bytes_by_name);
  GivenFiles(const GivenFiles&) = delete;
  GivenFiles& operator=(const GivenFiles&) = delete;
  ~GivenFiles();

  // The calling thread's, or null.
  [[nodiscard]] static GivenFiles* Current();

  // The file that is named as the last part of `path` is. Fails with kNotFound if there is none,
  // and otherwise if the same name was asked for in another folder.
  [[nodiscard]] Result<std::string> Read(const std::filesystem::path& path);

  // Whether an import has read it as a side file.
  [[nodiscard]] bool WasRead(const std::string& name) const { return read_as_.contains(name); }
  // The names that were asked for in vain.
  [[nodiscard]] const std::set<std::string>& missing() const { return missing_; }

 private:
  const std::map<std::string, std::string>& bytes_by_name_;
  std::map<std::string, std::filesystem::path> read_as_;
  std::set<std::string> missing_;
  GivenFiles* outer_;
};

}  // namespace curvecast
