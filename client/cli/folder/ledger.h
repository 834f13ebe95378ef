#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "curvecast/client/cli/folder/disk.h"

namespace curvecast::cli {

inline constexpr const char* kHiddenFolder = ".curvecast";

// One spelling for the usual ways to write an address. Names are not looked up, since what they
// resolve to can change while the server stays the same.
[[nodiscard]] std::string PlainAddress(std::string_view address);

// The version of an asset on which the folder and the server last agreed.
struct Agreed {
  // 0 until they first agree.
  uint64_t fingerprint = 0;
  // That of a version that was sent with no answer, and so may be live. Otherwise 0.
  uint64_t sent_fingerprint = 0;
  // The history that was agreed with is one in which this version was live from `revision` to at
  // least `last_revision`.
  uint64_t revision = 0;
  uint64_t last_revision = 0;
  // Whether the server's history was found to lack it. Compaction may later remove the proof.
  bool in_other_history = false;
  // The hash of the `source` that the file gave it.
  uint64_t source_hash = 0;
  std::string file;
};

// What a folder remembers about one prefix of one server, in its hidden .curvecast folder. It is
// what tells an edit of a file from an edit made live.
class Ledger {
 public:
  // Keeps other pushes and pulls out of a folder for as long as it lives. Waits its turn.
  class Lock {
   public:
    explicit Lock(const Path& root);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_;
  };

  Ledger(const Path& root, const std::string& server, const std::string& prefix);

  // The prefix with which `root` was last pushed to, or pulled from, `server`.
  [[nodiscard]] static std::string LastPrefix(const Path& root, const std::string& server);

  // Takes in what other runs have saved. Damaged lines are dropped, which can only add conflicts.
  // Fails on a newer format.
  [[nodiscard]] Result<> Load();
  [[nodiscard]] Result<> Save();

  // Keeps a copy of `file`, which is about to be replaced, and returns the copy's path.
  [[nodiscard]] Result<Path> KeepCopy(const std::string& file) const;

  // By full name.
  std::map<std::string, Agreed> assets;

 private:
  [[nodiscard]] Result<> Write(const Path& path, std::string_view bytes) const;

  Path root_;
  std::string prefix_;
  Path path_;
  Path prefix_path_;
  std::string saved_;
};

}  // namespace curvecast::cli
