#pragma once

#include <gmock/gmock.h>

#include <deque>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/postgres_process.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {

// Real servers on one real PostgreSQL.
class NodesFixture : public testing::Test {
 protected:
  ServerProcess& AddNode() {
    return nodes_.emplace_back(std::vector<std::string>{"--lead=0"}, database_.url());
  }

  // The addresses of all the nodes, starting with node `first`.
  [[nodiscard]] std::string Addresses(size_t first = 0) const {
    std::string list;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      list += (i > 0 ? "," : "") + nodes_[(first + i) % nodes_.size()].address();
    }
    return list;
  }

  static Client ClientOf(const ServerProcess& node) { return Client({.address = node.address()}); }

  static Result<v1::PublishResponse> PutLane(const Client& client, double length) {
    return client.Publish(Parse<v1::PublishRequest>("puts " + Line("lane", length)));
  }

  static Result<double> LaneLength(const Client& client) {
    return client.Measure(Parse<v1::MeasureRequest>("target {name: 'lane'}"))
        .map([](const v1::MeasureResponse& measured) { return measured.length(); });
  }

  PostgresProcess database_;
  std::deque<ServerProcess> nodes_;
};

}  // namespace curvecast
