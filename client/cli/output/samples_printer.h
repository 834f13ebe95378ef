#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/formats/export/sample_table.h"
#include "curvecast/core/result.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast::cli {

// Prints the samples of one or more assets as they arrive, and keeps none. It finds the columns in
// the message's descriptor.
class SamplesPrinter {
 public:
  struct Options {
    bool json = false;
    // The assets, in the order in which their samples will come.
    std::vector<std::string> names;
    // Whether to print even one asset as one of several.
    bool as_list = false;
    // The instant of the samples, if they were taken by a clock.
    std::optional<double> server_ms;
    // The columns to print first. Any others that are filled follow.
    std::vector<v1::Samples::Column> order;
    std::function<Result<>(std::string_view)> write = Print;
  };

  explicit SamplesPrinter(Options options) : options_(std::move(options)) {}

  // Prints the next `samples` of the asset `names[asset]`, which has `total` in all. `next` is for
  // the links of a node chain.
  [[nodiscard]] Result<> Add(uint64_t revision, size_t asset, uint64_t total,
                             const v1::Samples& samples, std::span<const int64_t> next = {});

  // Ends the output. Call it after the last Add, of which there must be at least one.
  [[nodiscard]] Result<> Finish();

 private:
  using Column = SampleColumn;

  // The room for one number of a table: before its decimal point, and from there on.
  struct Cell {
    size_t whole = 1;
    size_t fraction = 0;
  };

  [[nodiscard]] bool several() const { return options_.as_list || options_.names.size() > 1; }
  void BeginJson(uint64_t revision, size_t asset);
  void AppendJsonRows(const std::vector<Column>& columns, size_t count);
  void AppendSequenceRows(const std::vector<Column>& columns, size_t count);
  void BeginTable(const std::vector<Column>& columns, bool more_to_come);
  void AppendTableRows(const std::vector<Column>& columns, size_t count);

  Options options_;
  // How many assets have been begun, and how many rows of the last have been printed.
  size_t assets_begun_ = 0;
  uint64_t rows_ = 0;
  std::vector<Cell> cells_;
  std::string text_;
};

}  // namespace curvecast::cli
