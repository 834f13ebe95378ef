#pragma once

#include "curvecast/client/cli/catalog/requests.h"

// What `sample` and `bake` share.
namespace curvecast::cli {

inline constexpr Flag kWrap{"wrap", Flag::kText, "MODE",
                            "clamp, loop or ping-pong. Default: the track's own."};
inline constexpr Flag kWorld{"world", Flag::kSwitch, "",
                             "Place a sequence's nodes in the world, and not on their parents."};
inline constexpr Flag kSequenceNodes{"nodes", Flag::kTexts, "A,B",
                                     "The nodes of a sequence to give. Default: all."};

// Sets the columns, the nodes and the wrap of a SampleQuery or a BakeJob.
template <typename Query>
[[nodiscard]] Result<> SetColumnsAndWrap(const Arguments& arguments, Query& query) {
  if (auto set = SetColumns(arguments, query); !set) return set;
  for (const std::string& node : arguments.Texts(kSequenceNodes)) query.add_nodes(node);
  query.set_world(arguments.Has(kWorld));
  if (!arguments.Has(kWrap)) return {};
  const auto wrap = ChooseEnum<v1::Wrap::Mode>(kWrap, arguments.Text(kWrap));
  if (!wrap) return Forward(wrap);
  query.set_wrap(*wrap);
  return {};
}

// The columns that it names, in that order.
template <typename Query>
[[nodiscard]] std::vector<v1::Samples::Column> ColumnOrder(const Query& query) {
  std::vector<v1::Samples::Column> order(query.columns_size());
  for (int i = 0; i < query.columns_size(); ++i) order[i] = query.columns(i);
  return order;
}

}  // namespace curvecast::cli
