#include "curvecast/client/cli/put/known_versions.h"

#include <sstream>

#include "curvecast/client/cli/catalog/state_folder.h"
#include "curvecast/client/cli/folder/source_files.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast::cli {
namespace {

// Another layout would take another name.
constexpr const char* kVersionsFile = "versions-1";
// Scripts put from temporary files, each of which is a new holder.
constexpr size_t kMostHolders = 8;

}  // namespace

KnownVersions::Holder KnownVersions::Author(const std::string& name) {
  return HashOf("author " + name);
}

KnownVersions::Holder KnownVersions::File(const Path& path) {
  std::error_code error;
  const Path real = std::filesystem::canonical(path, error);
  return HashOf("file " + (error ? path : real).string());
}

KnownVersions::KnownVersions(const std::string& server)
    : folder_(StateFolder(fmt::format("servers/{:016x}", HashOf(PlainAddress(server))))) {
  if (!folder_) return;
  lock_.emplace(*folder_);
  const std::string text = ReadFile(*folder_ / kVersionsFile).value_or("");
  std::istringstream line;
  for (std::string_view rest = text; !rest.empty();) {
    line.clear();
    line.str(std::string(TakeLine(rest)));
    Version version;
    std::string name;
    line >> std::hex >> version.holder >> version.fingerprint >> version.sent_fingerprint >>
        version.server_ms;
    if (line.get() == '\t' && std::getline(line, name)) Set(name, version);
  }
}

bool KnownVersions::Holds(const std::string& name, Holder holder, uint64_t fingerprint) const {
  const Version version = Find(name, holder);
  return version.fingerprint == fingerprint || version.sent_fingerprint == fingerprint;
}

double KnownVersions::LastMs(const std::string& name, Holder holder) const {
  return Find(name, holder).server_ms;
}

void KnownVersions::NoteSent(const std::string& name, Holder holder, uint64_t fingerprint,
                             uint64_t live_fingerprint) {
  Version version = Find(name, holder);
  if (live_fingerprint != 0 && live_fingerprint == version.sent_fingerprint) {
    version.fingerprint = live_fingerprint;
  }
  version.sent_fingerprint = fingerprint;
  Set(name, version);
}

void KnownVersions::NoteLive(const std::string& name, Holder holder, uint64_t fingerprint,
                             double server_ms) {
  Set(name, {.holder = holder, .fingerprint = fingerprint, .server_ms = server_ms});
}

Result<> KnownVersions::Save() const {
  if (!folder_) return Forward(folder_);
  std::string text;
  for (const auto& [name, versions] : versions_) {
    for (const Version& version : versions) {
      text += fmt::format("{:x} {:x} {:x} {}\t{}\n", version.holder, version.fingerprint,
                          version.sent_fingerprint, version.server_ms, name);
    }
  }
  return WriteAtomically(*folder_ / kVersionsFile, text);
}

KnownVersions::Version KnownVersions::Find(const std::string& name, Holder holder) const {
  if (const auto versions = versions_.find(name); versions != versions_.end()) {
    for (const Version& version : versions->second) {
      if (version.holder == holder) return version;
    }
  }
  return {.holder = holder};
}

void KnownVersions::Set(const std::string& name, const Version& version) {
  std::vector<Version>& versions = versions_[name];
  std::erase_if(versions, [&](const Version& old) { return old.holder == version.holder; });
  if (versions.size() == kMostHolders) versions.erase(versions.begin());
  versions.push_back(version);
}

}  // namespace curvecast::cli
