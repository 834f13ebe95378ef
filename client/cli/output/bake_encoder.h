#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/cli/output/export_format.h"
#include "curvecast/core/result.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast::cli {

// Turns the pieces of a bake into the text or the floats of one file, which holds one or more
// assets.
class BakeEncoder {
 public:
  struct Options {
    // The assets, in the order in which their pieces will come.
    std::vector<std::string> names;
    // Whether to write even one asset as one of several.
    bool as_list = false;
    // The columns to write first.
    std::vector<v1::Samples::Column> order;
    // CSV of several assets: the headings of them all.
    std::vector<std::string> headings;
    std::function<Result<>(std::string_view)> write;
  };

  [[nodiscard]] static std::unique_ptr<BakeEncoder> Create(ExportFormat format, Options options);

  virtual ~BakeEncoder() = default;

  // Takes the next piece of the asset `names[asset]`.
  [[nodiscard]] virtual Result<> Add(size_t asset, const v1::BakeResponse& piece) = 0;

  // Call it after the last piece.
  [[nodiscard]] virtual Result<> Finish() { return {}; }
};

// The headings of a piece's numbers, in the order in which `format` writes them.
[[nodiscard]] std::vector<std::string> HeadingsOf(ExportFormat format,
                                                  const v1::BakeResponse& piece,
                                                  const std::vector<v1::Samples::Column>& order);

[[nodiscard]] inline bool EndsJob(const v1::BakeResponse& piece) {
  return piece.first() + piece.samples().count() == piece.total();
}

}  // namespace curvecast::cli
