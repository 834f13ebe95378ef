#pragma once

#include <string>
#include <vector>

#include "curvecast/client/cli/input/asset_files.h"
#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/cli/parsing/instants.h"
#include "curvecast/client/client.h"
#include "curvecast/client/formats/text/text.h"

// The flags that several commands share, and the parts of a request that they stand for.
namespace curvecast::cli {

inline constexpr Flag kRevision{"revision", Flag::kCount, "R",
                                "Ask about this revision. Default: the newest."};
inline constexpr Flag kAt{"at", Flag::kText, "TIME",
                          "Ask about this server time, and the revision in effect then: -5m, "
                          "14:30, 2026-12-25T14:30:05Z or milliseconds since 1970."};
inline constexpr Flag kOverlay{"overlay", Flag::kText, "NAME",
                               "Take this overlay's assets in place of the shared ones."};
inline constexpr Flag kClock{"clock", Flag::kText, "NAME",
                             "Read this clock instead of each asset's own."};
inline constexpr Flag kRecursive{"recursive", Flag::kSwitch, "",
                                 "Each NAME is a folder: take everything under it.", 'r'};
inline constexpr Flag kFile{"file", Flag::kPath, "FILE",
                            "Take the assets from a file, and store nothing. Without a NAME, take "
                            "all that it holds. A server is asked only for what the file lacks."};
inline constexpr Flag kPack{"pack", Flag::kPath, "FILE",
                            "Take the assets from a pack, with no server."};
inline constexpr Flag kBy{"by", Flag::kText, "AXIS",
                          "distance, u, time, fraction (of the length) or u-fraction. Default: "
                          "distance on a spline or a route, and time on the rest."};
inline constexpr Flag kFrom{"from", Flag::kNumber, "A",
                            "Where to start, counted as --by says. Default: the start."};
inline constexpr Flag kTo{"to", Flag::kNumber, "B", "Where to end. Default: the end."};
inline constexpr Flag kSampleColumns{
    "columns", Flag::kTexts, "A,B",
    "What to print, such as value,heading. Default: all that fit the asset."};

// A client of the server that --server or the environment names.
[[nodiscard]] Client ClientOf(const Arguments& arguments);
[[nodiscard]] ClientOptions ClientOptionsOf(const Arguments& arguments);

// From --revision and --at.
[[nodiscard]] Result<v1::Moment> MomentOf(const Arguments& arguments, const Present& present);

// From --by.
[[nodiscard]] Result<v1::Axis::Kind> AxisOf(const Arguments& arguments);

// Sets `axis`, `from` and `to` from --by, --from and --to.
template <typename Request>
[[nodiscard]] Result<> SetRange(const Arguments& arguments, Request& request) {
  const auto axis = AxisOf(arguments);
  if (!axis) return Forward(axis);
  request.set_axis(*axis);
  if (const auto from = arguments.Number(kFrom)) request.set_from(*from);
  if (const auto to = arguments.Number(kTo)) request.set_to(*to);
  return {};
}

// The number of the value of the enum `Enum` that `text` names, from its value `first` on.
template <typename Enum>
Result<Enum> ChooseEnum(const Flag& flag, std::string_view text, int first = 0) {
  const auto* const descriptor = google::protobuf::GetEnumDescriptor<Enum>();
  std::vector<std::string> names;
  for (int i = first; i < descriptor->value_count(); ++i) {
    names.push_back(Lower(descriptor->value(i)->name()));
  }
  const auto chosen = Choose(flag, text, names);
  if (!chosen) return Forward(chosen);
  return static_cast<Enum>(descriptor->value(first + static_cast<int>(*chosen))->number());
}

// Sets `columns` and `all_columns` from --columns.
template <typename Query>
[[nodiscard]] Result<> SetColumns(const Arguments& arguments, Query& query) {
  query.set_all_columns(!arguments.Has(kSampleColumns));
  for (std::string text : arguments.Texts(kSampleColumns)) {
    if (Lower(text) == "position") text = "value";
    if (Lower(text) == "time") text = "time_ms";
    const auto column = ChooseEnum<v1::Samples::Column>(kSampleColumns, text, /*first=*/1);
    if (!column) return Forward(column);
    query.add_columns(*column);
  }
  return {};
}

// The assets under `prefix` at `moment`.
[[nodiscard]] Result<v1::ListResponse> ListUnder(const Client& client, const std::string& prefix,
                                                 const v1::Moment& moment);

// The names that the words stand for, each once. With --recursive, these are the assets under each
// word, which must hold some, and `moment` is pinned to the revision in which they were found.
[[nodiscard]] Result<std::vector<std::string>> NamesOf(const Arguments& arguments,
                                                       const Client& client, v1::Moment& moment);

// What a query is about. There is at least one target, and a name for each.
struct Targets {
  std::vector<v1::Target> targets;
  std::vector<std::string> names;
  // Empty without --file.
  AssetFiles files;
};

// Fails for the first that is no valid name.
[[nodiscard]] Result<> CheckNames(const std::vector<std::string>& names);

// `flags`, and those that SourceOf and MomentOf read.
[[nodiscard]] std::vector<Flag> WithTargetFlags(std::vector<Flag> flags);

[[nodiscard]] inline bool IsAnyKind(std::string_view /*kind*/) { return true; }

// Whether an AssetSummary's kind is one that may stand wherever a spline may.
[[nodiscard]] inline bool IsPathKind(std::string_view kind) {
  return kind == "spline" || kind == "route";
}

[[nodiscard]] inline Error ErrorOf(const v1::Problem& problem) {
  return {static_cast<ErrorCode>(problem.code()), problem.message()};
}

}  // namespace curvecast::cli
