#pragma once

#include <optional>

#include "curvecast/client/formats/import/aseprite/sheet_names.h"

namespace curvecast {

// Whether every frame has "#tag" in its name, as when Aseprite exports one tag or splits tags.
[[nodiscard]] bool AreMarkedWithTags(const std::vector<std::string>& frame_names,
                                     const std::vector<TagRange>& tags);

// The clips of a sheet whose frames are named after their tags, one for each layer. Nothing if the
// names hold tags only by chance. A tag whose frames are not all there is skipped with a note.
[[nodiscard]] std::optional<std::vector<SheetClip>> ClipsByTagName(
    const std::vector<std::string>& frame_names, const std::vector<TagRange>& tags,
    std::vector<std::string>& notes);

}  // namespace curvecast
