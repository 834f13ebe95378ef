#include "curvecast/server/watched_files.h"

#include <spdlog/spdlog.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

namespace curvecast {
namespace {

Result<std::string> ReadSmallFile(const std::string& path) {
  constexpr size_t kMostBytes = 4 << 20;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string text;
  std::array<char, 16 << 10> block;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > kMostBytes) return InvalidArgument("the file must be at most 4 MiB");
  }
  if (!file || std::ferror(file.get()) != 0) {
    return InvalidArgument("cannot read the file: {}", std::strerror(errno));
  }
  return text;
}

bool IsPipeOrDevice(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

}  // namespace

Result<> WatchedFiles::Load() {
  read_once_.resize(files_.size());
  for (size_t i = 0; i < files_.size(); ++i) {
    if (!IsPipeOrDevice(files_[i].path)) continue;
    auto text = ReadSmallFile(files_[i].path);
    if (!text) return Forward(text, files_[i].flag);
    read_once_[i] = std::move(*text);
  }
  last_seen_ = Read();
  return Take(last_seen_);
}

void WatchedFiles::Look() {
  if (Reading reading = Read(); reading != last_seen_) {
    last_seen_ = std::move(reading);
    settled_ = false;
    return;
  }
  if (std::exchange(settled_, true)) return;
  const Result<> taken = Take(last_seen_);
  if (taken) return spdlog::info("reloaded {}", what_);
  spdlog::error("cannot reload {}, so nothing changes: {}", what_, taken.error().message);
}

WatchedFiles::Reading WatchedFiles::Read() const {
  Reading reading;
  for (size_t i = 0; i < files_.size(); ++i) {
    if (const std::optional<std::string>& kept = read_once_[i]) {
      reading.contents.push_back(*kept);
      continue;
    }
    const auto& [flag, path] = files_[i];
    // Opening a pipe could wait for ever.
    if (IsPipeOrDevice(path)) return {.problem = flag + ": is no longer a regular file"};
    auto text = ReadSmallFile(path);
    if (!text) return {.problem = flag + ": " + text.error().message};
    reading.contents.push_back(std::move(*text));
  }
  return reading;
}

Result<> WatchedFiles::Take(const Reading& reading) {
  if (reading.problem) return InvalidArgument("{}", *reading.problem);
  return apply_(reading.contents);
}

}  // namespace curvecast
