#pragma once

#include <filesystem>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/export_format.h"

namespace curvecast::cli {

// A bake into a format that is no table of samples: GLB, SVG or a Godot resource.
struct FileExport {
  ExportFormat format;
  // A file or a folder. Empty for standard output.
  std::filesystem::path output;
  // Whether to tell what was written as JSON.
  bool json = false;
  // Whether the assets are all of a folder or a file, so that those which do not suit the format
  // are passed over.
  bool takes_all = false;
};

// `request` has a job for each of `found`.
[[nodiscard]] Result<> ExportFiles(const Source& source, const Targets& found,
                                   const v1::BakeRequest& request, const FileExport& options);

}  // namespace curvecast::cli
