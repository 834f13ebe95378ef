#pragma once

#include <map>
#include <string>

#include "curvecast/client/formats/import.h"
#include "curvecast/core/world/revisions/snapshot.h"

namespace curvecast {

// Applies `axes` and `scale` of the options to the sequences of one file, so that each node goes
// the same way through the converted world. Make it before any asset is converted. It may add
// tracks.
class SequenceConverter {
 public:
  SequenceConverter(const ImportOptions& options, Imported& imported);

  // What a track drives, by its own word or else by that of the first clip that plays it.
  [[nodiscard]] std::string PropertyOf(const v1::Asset& track) const;

  // Call it once the tracks are converted. It may add tracks.
  [[nodiscard]] Result<> Convert();

 private:
  void SplitSharedTracks();
  // The nodes that movers and dollies turn, each with the number of dimensions that it moves in.
  [[nodiscard]] std::map<std::string, int> RidersOf(const v1::Asset& asset) const;
  void ConvertClips(v1::Asset& asset) const;
  void TurnPassengers(v1::Asset& asset) const;
  void TurnCameras(v1::Asset& asset) const;
  [[nodiscard]] Result<> ReplaceAngles(size_t index, const Snapshot& converted);
  void Note(const v1::Asset& asset, std::string_view text) const;

  const ImportOptions& options_;
  Imported& imported_;
  // Null if there is no sequence.
  SnapshotPtr original_;
  std::map<std::string, std::string> properties_;
};

}  // namespace curvecast
