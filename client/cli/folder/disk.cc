#include "curvecast/client/cli/folder/disk.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "curvecast/client/cli/folder/engine_project.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/client/replace_file.h"

namespace curvecast::cli {
namespace {

namespace fs = std::filesystem;

// Matched against a name in lower case.
constexpr const char* kScratchPatterns[] = {
    ".*",        "*~",           "~*",         "#*#",     "*___jb_*", "*.bak",
    "*.backup",  "*.old",        "*.orig",     "*.rej",   "*.tmp",    "*.temp",
    "*.sw[a-p]", "*.part",       "*.log",      "*.tmp.*", "*.json.*", "*.csv.*",
    "*.tsv.*",   "*.crdownload", "*.autosave", "*.save",  "*\n*",     "node_modules"};

FileStamp StampFrom(const struct stat& status) {
  const auto ns = [](const timespec& time) {
    return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
  };
  return {status.st_ino, status.st_size, ns(status.st_mtim), ns(status.st_ctim)};
}

class Walker {
 public:
  explicit Walker(const Path& root) : root_(root), filter_(root) {}

  std::error_code Enter(const Path& folder) {
    std::error_code error;
    const Path real = fs::canonical(root_ / folder, error);
    if (error || std::find(entered_.begin(), entered_.end(), real) != entered_.end()) return error;
    entered_.push_back(real);
    for (fs::directory_iterator entry(real, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      Visit(folder / entry->path().filename());
    }
    entered_.pop_back();
    return error;
  }

  Listing listing;

 private:
  void Visit(const Path& file) {
    if (filter_.Skips(file)) return;
    struct stat status {};
    if (stat((root_ / file).c_str(), &status) != 0) {
      const int error = errno;
      std::error_code ignored;
      // A link whose target is away is not a deleted file.
      if (error != ENOENT || fs::is_symlink(root_ / file, ignored)) listing[file].error = error;
    } else if (S_ISREG(status.st_mode)) {
      listing[file] = StampFrom(status);
    } else if (S_ISDIR(status.st_mode)) {
      if (const std::error_code error = Enter(file)) listing[file].error = error.value();
    }
  }

  Path root_;
  FileFilter filter_;
  std::vector<Path> entered_;
};

}  // namespace

FileStamp StampOf(const Path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? StampFrom(status) : FileStamp{.error = errno};
}

FileFilter::FileFilter(const Path& root) : patterns_(EnginesOwnFiles(root)) {
  // Patterns are matched as bytes, so a list in another encoding still keeps files out.
  const std::string bytes = ReadFile(root / ".curvecastignore").value_or("");
  const std::string text = DecodeText(bytes).value_or(bytes);
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = Trim(TakeLine(rest));
    if (line.ends_with('/')) line.remove_suffix(1);
    if (line.empty() || line[0] == '#') continue;
    patterns_.emplace_back(line);
  }
}

bool MatchesPattern(const std::string& pattern, const Path& file) {
  const bool is_path = pattern.find('/') != std::string::npos;
  const char* const from_root = pattern.c_str() + (pattern.starts_with('/') ? 1 : 0);
  Path so_far;
  for (const Path& part : file) {
    so_far /= part;
    if (fnmatch(from_root, (is_path ? so_far : part).c_str(), FNM_PATHNAME) == 0) return true;
  }
  return false;
}

bool FileFilter::Skips(const Path& file) const {
  for (const Path& part : file) {
    const std::string lower = Lower(part.string());
    for (const char* pattern : kScratchPatterns) {
      if (fnmatch(pattern, lower.c_str(), 0) == 0) return true;
    }
  }
  return std::ranges::any_of(
      patterns_, [&](const std::string& pattern) { return MatchesPattern(pattern, file); });
}

Result<Listing> ListFiles(const Path& root) {
  Walker walker(root);
  if (const std::error_code error = walker.Enter({})) {
    return Fail(ErrorCode::kNotFound, "{}: cannot be read as a folder: {}", root.string(),
                error.message());
  }
  return std::move(walker.listing);
}

std::optional<std::string> ReadFile(const Path& path) {
  auto bytes = ReadBytes(path);
  return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
}

Result<> WriteAtomically(const Path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file then fails, with the reason.
  fs::create_directories(path.parent_path(), ignored);
  return ReplaceFile(path, bytes);
}

Result<Path> ResolveInside(const Path& root, const Path& file) {
  std::error_code error;
  const Path real_root = fs::canonical(root, error);
  const Path real = error ? Path() : fs::weakly_canonical(real_root / file, error);
  if (error) return InvalidArgument("{}: {}", (root / file).string(), error.message());
  const Path inside = real.lexically_relative(real_root);
  if (inside.empty() || *inside.begin() == "..") {
    return InvalidArgument("{}: leads out of the folder, so it is not written",
                           (root / file).string());
  }
  return real;
}

}  // namespace curvecast::cli
