// The targets for what the command remembers between runs.

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "curvecast/client/cli/folder/ledger.h"
#include "curvecast/client/cli/put/known_versions.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/require.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

// Only hashed, for the names of files. Nothing is connected to.
constexpr const char* kLedgersServer = "127.0.0.1:7420";

// Saves an empty ledger, to learn where it goes.
cli::Path LedgerFileIn(const cli::Path& root) {
  Require(cli::Ledger(root, kLedgersServer, "").Save().has_value(), "an empty ledger is saved");
  cli::Path found;
  for (const auto& file : std::filesystem::directory_iterator(root / cli::kHiddenFolder)) {
    if (file.path().filename().string().starts_with("agreed-")) found = file;
  }
  return found;
}

auto LedgerFields(const std::pair<const std::string, cli::Agreed>& entry) {
  const auto& [name, agreed] = entry;
  return std::tie(name, agreed.fingerprint, agreed.sent_fingerprint, agreed.revision,
                  agreed.last_revision, agreed.in_other_history, agreed.source_hash, agreed.file);
}

// Reads the file as it is now, and gives what is then written in its place.
std::string SavedVersions(const cli::Path& file) {
  Require(cli::KnownVersions(kLedgersServer).Save().has_value(), "what was read is saved");
  return ReadWholeFile(file);
}

}  // namespace

bool FuzzLedger(std::string_view input) {
  static const ScratchFolder kFolder;
  static const cli::Path kFile = LedgerFileIn(kFolder.path());
  kFolder.Write(kFile, input);
  cli::Ledger ledger(kFolder.path(), kLedgersServer, "");
  if (const auto loaded = ledger.Load(); !loaded) {
    Require(loaded.error().message.starts_with(kFile.string()), "an error starts with the path");
    return false;
  }
  for (const auto& [name, agreed] : ledger.assets) {
    Require(CheckName(name).has_value(), "names are valid");
    Require(input.find(fmt::format("\t{}\t{}", name, agreed.file)) != std::string_view::npos,
            "a name and its file are whole columns of one line");
  }
  cli::Ledger again(kFolder.path(), kLedgersServer, "");
  Require(ledger.Save() && again.Load() &&
              std::ranges::equal(ledger.assets, again.assets, {}, LedgerFields, LedgerFields),
          "what was read is saved, and read again");
  return !ledger.assets.empty();
}

bool FuzzKnownVersions(std::string_view input) {
  static const ScratchFolder kState;
  setenv("XDG_STATE_HOME", kState.path().c_str(), /*replace=*/1);
  static const cli::Path kFile = *cli::KnownVersions(kLedgersServer).folder() / "versions-1";
  kState.Write(kFile, input);
  const std::string saved = SavedVersions(kFile);
  Require(std::ranges::count(saved, '\n') <= std::ranges::count(input, '\t'),
          "only a line with a column for the name is read");
  Require(SavedVersions(kFile) == saved, "what was saved is read again");
  return !saved.empty();
}

}  // namespace curvecast
