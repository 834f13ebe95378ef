#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "curvecast/client/cli/folder/history_check.h"
#include "curvecast/client/cli/folder/ledger.h"
#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

// What a push or a pull has to tell, besides what it changed.
struct Findings {
  // What was left undone and needs a person.
  std::vector<std::string> problems;
  std::vector<std::string> notes;
  // Why each file that holds no assets was passed over.
  std::vector<std::string> passed_over;
};

// One name, as the folder, the server and the ledger have it.
struct Comparison {
  enum Verdict {
    kInStep,
    kEditedHere,  // Added, changed or deleted in the folder.
    kEditedLive,  // The same on the server.
    kConflict,    // Both, or they differ and have never agreed in this history.
  };

  std::string name;
  Verdict verdict = kInStep;
  // The file that holds it, or else the one that last did. Empty if there was none.
  std::string file;
  // The file and the line, for messages.
  std::string place;
  // Each is null where there is no such asset.
  const v1::Asset* local = nullptr;
  const v1::StoredAsset* live = nullptr;
  // Its position in `file`.
  size_t index = 0;
  uint64_t local_fingerprint = 0;
  uint64_t live_fingerprint = 0;
  bool has_agreed = false;
  // Whether the server's history lacks the agreed version.
  bool in_other_history = false;
  // Whether it may, for all that compaction has left.
  bool is_history_unsure = false;

  // The start of a message, as in `doors.json: line 3: asset "door"`.
  [[nodiscard]] std::string Label() const;
  // What was done to it live, as in "was changed live at revision 7".
  [[nodiscard]] std::string LiveEdit() const;
  // The message for kConflict, with the ways out.
  [[nodiscard]] std::string Conflict() const;
};

// A folder beside the prefix of a server that it stands for. Hold a Ledger::Lock from Refresh until
// the ledger is saved.
class Workspace {
 public:
  Workspace(SourceFiles sources, Client client, const std::string& server);

  // Reads what has changed in the folder, the ledger and the server. Live assets that the folder
  // has never held are fetched only `with_strangers`. Adds what is wrong with files to `findings`.
  // Files that `watcher` has not seen come to rest are held.
  [[nodiscard]] Result<> Refresh(bool with_strangers, Findings& findings,
                                 const SaveWatcher* watcher = nullptr);

  // Leaves `file`, and whatever it may be meant to hold, out of comparisons until the next Refresh.
  void Hold(const std::string& file) { held_.insert(file); }

  // Every name that is not held, in order. The pointers last until the next Refresh.
  [[nodiscard]] std::vector<Comparison> Compare() const;

  // Notes in the ledger that the asset, or its absence, is the same on both sides at `revision`.
  void Agree(const Comparison& asset, uint64_t revision);

  // Whether the server has changed since the last Refresh, or cannot be asked.
  [[nodiscard]] bool ServerHasMoved();

  [[nodiscard]] const SourceFiles& sources() const { return sources_; }
  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] const std::string& server() const { return server_; }
  [[nodiscard]] Ledger& ledger() { return ledger_; }
  // The newest revision, and the server time, at the last Refresh.
  [[nodiscard]] uint64_t revision() const { return live_.revision; }
  [[nodiscard]] double server_ms() const { return live_.server_ms; }
  // How many live assets that Refresh did not fetch, clocks aside.
  [[nodiscard]] size_t strangers() const { return strangers_; }

 private:
  struct Local {
    std::string file;
    size_t index = 0;
  };

  void IndexFiles(Findings& findings);
  void IndexAsset(const Local& local, Findings& findings);
  [[nodiscard]] Result<> FetchLive(bool with_strangers);
  [[nodiscard]] Result<> Fetch(const std::vector<std::string>& names);
  [[nodiscard]] Result<> FetchUnlisted();
  [[nodiscard]] bool IsLocal(const std::string& name, uint64_t fingerprint) const;
  [[nodiscard]] std::string PlaceOf(const Local& local) const;
  [[nodiscard]] bool IsHeld(const Comparison& asset) const;

  SourceFiles sources_;
  Client client_;
  std::string server_;
  Ledger ledger_;
  std::map<std::string, Local> local_;
  LiveAssets live_;
  // What CheckHistory could not tell.
  std::set<std::string> unsure_;
  std::set<std::string> held_;
  size_t strangers_ = 0;
};

}  // namespace curvecast::cli
