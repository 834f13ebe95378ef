#include "curvecast/client/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace curvecast {
namespace {

namespace fs = std::filesystem;

Failure LastFailure(const fs::path& file) {
  return CannotWrite(file, std::generic_category().message(errno));
}

}  // namespace

Failure CannotWrite(const fs::path& file, std::string_view reason) {
  return Fail(ErrorCode::kFailedPrecondition, "{}: cannot be written: {}", file.string(), reason);
}

Result<std::unique_ptr<FileDraft>> FileDraft::Create(const fs::path& file) {
  std::unique_ptr<FileDraft> draft(new FileDraft);
  draft->file_ = file;
  std::error_code error;
  const fs::file_status old = fs::status(file, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    draft->stream_ = std::fopen(file.c_str(), "wb");
    if (draft->stream_ == nullptr) return LastFailure(file);
    return draft;
  }

  draft->target_ = fs::weakly_canonical(file, error);
  if (error) return CannotWrite(file, error.message());
  // Beside the target, since a rename is atomic only within one file system.
  const fs::path path =
      draft->target_.parent_path() / fmt::format(".curvecast-{:08x}.tmp", std::random_device()());
  draft->stream_ = std::fopen(path.c_str(), "wbx");
  if (draft->stream_ == nullptr) return LastFailure(file);
  draft->path_ = path;
  if (fs::exists(old)) fs::permissions(path, old.permissions(), error);
  return draft;
}

FileDraft::~FileDraft() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!path_.empty()) unlink(path_.c_str());
}

Result<> FileDraft::Write(std::string_view bytes) {
  if (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, stream_) == 1) return {};
  return LastFailure(file_);
}

Result<> FileDraft::Commit() {
  if (std::fflush(stream_) != 0) return LastFailure(file_);
  if (path_.empty()) return {};
  if (fsync(fileno(stream_)) != 0 || std::rename(path_.c_str(), target_.c_str()) != 0) {
    return LastFailure(file_);
  }
  path_.clear();
  return {};
}

Result<> ReplaceFile(const fs::path& file, std::string_view bytes) {
  const auto draft = FileDraft::Create(file);
  if (!draft) return Forward(draft);
  if (auto written = (*draft)->Write(bytes); !written) return written;
  return (*draft)->Commit();
}

}  // namespace curvecast
