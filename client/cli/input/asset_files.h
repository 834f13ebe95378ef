#pragma once

#include <map>
#include <string>
#include <vector>

#include "curvecast/client/formats/import.h"

namespace curvecast::cli {

// Assets read from files, each with the place that it came from.
class AssetFiles {
 public:
  // Prints the importer's notes on standard error. Fails if two assets have one name.
  [[nodiscard]] static Result<AssetFiles> Read(const std::vector<std::string>& paths,
                                               const ImportOptions& options);

  // Makes them the assets of an overlay. Clocks are left out, with a note.
  void MoveInto(const std::string& overlay);

  // The same for a file that has been read.
  [[nodiscard]] Result<> Add(const std::string& path, Imported imported);

  [[nodiscard]] bool Holds(const std::string& name) const { return places_.contains(name); }
  [[nodiscard]] const std::vector<v1::Asset>& assets() const { return assets_; }
  // The file that assets()[index] came from.
  [[nodiscard]] const std::string& PathOf(size_t index) const { return paths_[index]; }
  // Where the asset `name` is, as in "doors.json: line 12". It must be one of these.
  [[nodiscard]] const std::string& PlaceOf(const std::string& name) const {
    return places_.at(name);
  }

  // A server's `refusal`, with the file and line in front if it is about one of these assets.
  [[nodiscard]] Failure Locate(const Error& refusal) const;

 private:
  std::vector<v1::Asset> assets_;
  // One for each asset.
  std::vector<std::string> paths_;
  // By name.
  std::map<std::string, std::string> places_;
};

}  // namespace curvecast::cli
