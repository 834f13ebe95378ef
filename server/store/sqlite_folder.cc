#include "curvecast/server/store/sqlite_folder.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>

namespace curvecast {
namespace {

Failure SystemFailure(int cause) {
  return Fail(ErrorCode::kFailedPrecondition, "{}", std::strerror(cause));
}

uint64_t BytesIn(const std::filesystem::path& file) {
  std::error_code missing;
  const uint64_t bytes = std::filesystem::file_size(file, missing);
  return missing ? 0 : bytes;
}

// It never opens a file that exists, since closing that would drop SQLite's locks on it.
Result<> MakePrivateFile(const std::filesystem::path& file) {
  const int made = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (made < 0) return errno == EEXIST ? Result<>() : SystemFailure(errno);
  close(made);
  return {};
}

Result<> SyncToDisk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return SystemFailure(errno);
  const int cause = fsync(file) == 0 ? 0 : errno;
  close(file);
  return cause == 0 ? Result<>() : SystemFailure(cause);
}

}  // namespace

SqliteFolder::SqliteFolder(const std::filesystem::path& path) {
  // The working folder may be removed and made again along with the store.
  std::error_code unknown;
  const std::filesystem::path absolute = std::filesystem::absolute(path, unknown);
  database_ = (unknown ? path : absolute) / "catalog.sqlite";
  path_ = database_.parent_path();
}

SqliteFolder::~SqliteFolder() {
  if (lock_ >= 0) close(lock_);
}

SqliteFolder::FileId SqliteFolder::IdOf(const std::filesystem::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 ? FileId(status.st_dev, status.st_ino) : FileId();
}

uint64_t SqliteFolder::DatabaseBytes() const { return BytesIn(database_); }

uint64_t SqliteFolder::LogBytes() const { return BytesIn(database_.string() + "-wal"); }

uint64_t SqliteFolder::FreeBytes() const {
  std::error_code unknown;
  const std::filesystem::space_info disk = std::filesystem::space(path_, unknown);
  return unknown || disk.capacity == 0 ? std::numeric_limits<uint64_t>::max() : disk.available;
}

Result<> SqliteFolder::Claim() {
  if (lock_ >= 0 && IdOf(path_) == locked_) return {};
  std::error_code error;
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
  if (error) return SystemFailure(error.value());
  if (mkdir(path_.c_str(), S_IRWXU) != 0 && errno != EEXIST) return SystemFailure(errno);

  const int folder = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return SystemFailure(errno);
  if (flock(folder, LOCK_EX | LOCK_NB) != 0) {
    const int cause = errno;
    close(folder);
    if (cause != EWOULDBLOCK) return SystemFailure(cause);
    return Fail(ErrorCode::kFailedPrecondition, "another server is using it");
  }
  if (lock_ >= 0) close(lock_);
  lock_ = folder;
  locked_ = IdOf(path_);
  return {};
}

Result<> SqliteFolder::MakeDatabase() { return MakePrivateFile(database_); }

void SqliteFolder::RememberFiles() {
  // If the database is a link, SQLite keeps its other files beside the target.
  std::error_code missing;
  const std::string target = std::filesystem::canonical(database_, missing);
  const std::lock_guard lock(mutex_);
  files_.clear();
  for (const std::string& file : {database_.string(), target + "-wal", target + "-shm"}) {
    files_[file] = IdOf(file);
  }
}

Result<> SqliteFolder::CheckFiles() const {
  const std::lock_guard lock(mutex_);
  const auto gone = std::ranges::find_if(
      files_, [](const auto& file) { return IdOf(file.first) != file.second; });
  const bool reported = std::exchange(reported_, gone != files_.end());
  if (gone == files_.end()) return {};
  if (!reported) {
    spdlog::error(
        "{} was removed or replaced, so this server has the only copy of the store; before you "
        "stop it, run `kill -USR1 {}` to write the store back",
        gone->first.string(), getpid());
  }
  return Fail(ErrorCode::kUnavailable,
              "the store's files were removed or replaced; do not stop the server before you have "
              "saved the catalog, as its log explains");
}

Result<> SqliteFolder::Refill(const std::function<Result<>(const std::filesystem::path&)>& fill) {
  if (auto claimed = Claim(); !claimed) return claimed;
  for (const auto& [file, id] : files_) {
    if (const FileId found = IdOf(file); found != FileId() && found != id) {
      return Fail(ErrorCode::kAlreadyExists, "{} belongs to another store; move it away first",
                  file.string());
    }
  }
  const std::filesystem::path copy = database_.string() + ".new";
  unlink(copy.c_str());
  auto filled = MakePrivateFile(copy).and_then([&] { return fill(copy); }).and_then([&] {
    return SyncToDisk(copy);
  });
  if (!filled) {
    unlink(copy.c_str());
    return filled;
  }
  // The old database's log would damage the new one.
  for (const auto& [file, id] : files_) {
    if (file != database_) unlink(file.c_str());
  }
  if (rename(copy.c_str(), database_.c_str()) != 0) return SystemFailure(errno);
  return SyncToDisk(path_);
}

}  // namespace curvecast
