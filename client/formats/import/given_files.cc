#include "curvecast/client/formats/import/given_files.h"

#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

thread_local GivenFiles* current_given_files = nullptr;

}  // namespace

GivenFiles::GivenFiles(const std::map<std::string, std::string>& bytes_by_name)
    : bytes_by_name_(bytes_by_name), outer_(std::exchange(current_given_files, this)) {}

GivenFiles::~GivenFiles() { current_given_files = outer_; }

GivenFiles* GivenFiles::Current() { return current_given_files; }

Result<std::string> GivenFiles::Read(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  const auto found = bytes_by_name_.find(name);
  if (found == bytes_by_name_.end()) {
    missing_.insert(name);
    return Fail(ErrorCode::kNotFound, "is not among the files; import them together");
  }
  const std::filesystem::path normal = path.lexically_normal();
  const std::filesystem::path& first = read_as_.try_emplace(name, normal).first->second;
  if (first != normal) {
    return InvalidArgument("has the same name as {}, and folders are not known here; rename one",
                           Quoted(first.string()));
  }
  // A reader keeps a copy for each way in which a reference is spelled.
  internal::Hold(found->second.size());
  return found->second;
}

}  // namespace curvecast
