#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// Small files that take effect together, at the start and whenever they change. For one thread at
// a time. No error or log line has a path, in case a secret was given in its place.
class WatchedFiles {
 public:
  struct File {
    std::string flag;
    std::string path;
  };
  // Puts the files' contents in force, or fails and changes nothing.
  using Apply = std::function<Result<>(const std::vector<std::string>& contents)>;

  // `what` names the contents in the log, as in "the tokens".
  WatchedFiles(std::string what, std::vector<File> files, Apply apply)
      : what_(std::move(what)), files_(std::move(files)), apply_(std::move(apply)) {}

  // Reads and applies them. This comes first.
  [[nodiscard]] Result<> Load();

  // Reads them again. A change is applied, and logged, once two calls in a row have found the same:
  // so not while a file is half written, or only one of them has been replaced.
  void Look();

 private:
  struct Reading {
    std::vector<std::string> contents;
    // Why one could not be read, if so.
    std::optional<std::string> problem;

    bool operator==(const Reading&) const = default;
  };

  [[nodiscard]] Reading Read() const;
  [[nodiscard]] Result<> Take(const Reading& reading);

  std::string what_;
  std::vector<File> files_;
  Apply apply_;
  // For each file, its contents if it is a pipe or the like, which can be read only once.
  std::vector<std::optional<std::string>> read_once_;
  Reading last_seen_;
  bool settled_ = true;
};

}  // namespace curvecast
