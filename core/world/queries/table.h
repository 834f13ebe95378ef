#pragma once

// The queries that a server and a replica both answer. A row in table.cc is all that routes one,
// admits it and checks its size.

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "curvecast/core/world/message.h"
#include "curvecast/core/world/queries/limits.h"
#include "curvecast/core/world/revisions/history.h"

namespace curvecast {

class RosterCache;

// Takes each message of a stream, which lives only during the call. Its failure ends the stream.
using MessageSink = std::function<Result<>(const Message&)>;

// What a query is answered from.
struct QueryContext {
  const History& history;
  const Limits& limits;
  // May be null.
  RosterCache* rosters = nullptr;
  // How many threads it may use, with the caller's.
  int threads = 1;
  std::stop_token stop;
  // The prefixes that the caller's token is limited to, for a query that finds assets by itself.
  // Empty means no limit.
  std::span<const std::string> readable;
};

// What a query reads, and so what a token must be allowed.
enum class Reads {
  kRevision,   // Its targets, at the revision that History::Choose gives.
  kInstant,    // Its instances and what is under its `prefix`, in History::SceneAt's scene.
  kFolder,     // The assets under its `prefix`, at the revision that History::Choose gives.
  kListing,    // Only the names under its `prefix`.
  kNames,      // A GetRequest's names.
  kEachQuery,  // A SampleRequest's targets, each as kRevision or as kInstant.
  kWindow,     // An EventsRequest's targets, at every revision in its window.
};

// What a row says of a query, besides how to answer it.
struct QueryTerms {
  Reads reads;
  // The limits for which it may refuse a request.
  std::vector<size_t Limits::*> limits;
  // The fields of its request that list stored assets, by number.
  std::vector<int> asset_lists;
  // Whether a request is bulk work, which a server does at low priority. Null means never.
  bool (*is_bulk)(const History& history, const Message& request) = nullptr;
};

struct Query : QueryTerms {
  // Empty ones. A query that streams has no `reply`.
  const Message* request;
  const Message* reply;
  // One of these is set. Their messages must be of the query's types.
  std::function<Result<>(const QueryContext&, const Message& request, Message& reply)> answer;
  std::function<Result<>(const QueryContext&, const Message& request, const MessageSink&)> stream;
  // Whether `answer` makes its reply where it is given, which may then be in an arena.
  bool in_place = false;
};

[[nodiscard]] std::span<const Query> Queries();

// The query that takes this type of request, or null.
[[nodiscard]] const Query* FindQuery(const Message& request);

}  // namespace curvecast
