#include "curvecast/client/cli/output/bake_encoder.h"

#include <algorithm>

#include "curvecast/client/cli/output/samples_printer.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/formats/export/sample_table.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

// A float cannot hold every index, so raw floats leave the links of a chain out.
std::span<const int64_t> LinksOf(ExportFormat format, const v1::BakeResponse& piece) {
  if (format == ExportFormat::kFloats) return {};
  return {piece.next().data(), static_cast<size_t>(piece.next_size())};
}

class TextEncoder final : public BakeEncoder {
 public:
  TextEncoder(ExportFormat format, Options options)
      : format_(format),
        printer_({.json = format == ExportFormat::kJsonText,
                  .names = std::move(options.names),
                  .as_list = options.as_list,
                  .order = std::move(options.order),
                  .write = std::move(options.write)}) {}

  Result<> Add(size_t asset, const v1::BakeResponse& piece) override {
    return printer_.Add(piece.stamp().revision(), asset, piece.total(), piece.samples(),
                        LinksOf(format_, piece));
  }

  Result<> Finish() override { return printer_.Finish(); }

 private:
  ExportFormat format_;
  SamplesPrinter printer_;
};

class CsvEncoder final : public BakeEncoder {
 public:
  explicit CsvEncoder(Options options) : options_(std::move(options)) {}

  Result<> Add(size_t asset, const v1::BakeResponse& piece) override {
    const auto columns =
        ColumnsOf(piece.samples(), options_.order, LinksOf(ExportFormat::kCsv, piece));
    const bool several = options_.as_list || options_.names.size() > 1;
    text_.clear();
    if (asset == 0 && piece.first() == 0) {
      AddHeadings(columns, options_.headings);
      text_ = (several ? "asset," : "") + CsvHeader(options_.headings);
    }
    const std::string prefix = several ? CsvText(options_.names.at(asset)) + ',' : "";
    AppendCsvRows(columns, options_.headings, prefix, text_);
    return options_.write(text_);
  }

 private:
  Options options_;
  std::string text_;
};

class FloatsEncoder final : public BakeEncoder {
 public:
  explicit FloatsEncoder(Options options) : options_(std::move(options)) {}

  Result<> Add(size_t asset, const v1::BakeResponse& piece) override {
    bytes_.clear();
    const auto packed = AppendFloatRows(ColumnsOf(piece.samples(), options_.order), bytes_);
    if (!packed) return Forward(packed, AssetLabel(options_.names.at(asset)));
    return options_.write(bytes_);
  }

 private:
  Options options_;
  std::string bytes_;
};

}  // namespace

std::unique_ptr<BakeEncoder> BakeEncoder::Create(ExportFormat format, Options options) {
  if (format == ExportFormat::kCsv) return std::make_unique<CsvEncoder>(std::move(options));
  if (format == ExportFormat::kFloats) return std::make_unique<FloatsEncoder>(std::move(options));
  return std::make_unique<TextEncoder>(format, std::move(options));
}

std::vector<std::string> HeadingsOf(ExportFormat format, const v1::BakeResponse& piece,
                                    const std::vector<v1::Samples::Column>& order) {
  std::vector<std::string> headings;
  auto columns = ColumnsOf(piece.samples(), order, LinksOf(format, piece));
  if (format == ExportFormat::kFloats)
    std::erase_if(columns, [](const SampleColumn& column) { return !column.texts.empty(); });
  AddHeadings(columns, headings);
  return headings;
}

}  // namespace curvecast::cli
