#pragma once

#include <string_view>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/source_file.h"

namespace curvecast {

// Reads the decoded text of a Godot 3 or 4 scene or resource: its curves, animations and sprite
// frames. A path is in the scene's world space. Of the files that `path` refers to, only paths'
// curves are opened.
[[nodiscard]] Result<Imported> ReadGodot(std::string_view text, const FilePath& path);

}  // namespace curvecast
