// The API as JSON, and a watch as server-sent events.

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.h>

#include <bit>

#include "curvecast/tests/e2e/http/http_server.h"

namespace curvecast {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Protobuf 22 has another JSON parser, which words its errors anew and varies their spaces.
constexpr bool kOldParser = GOOGLE_PROTOBUF_VERSION < 4022000;

class HttpCalls : public testing::Test {
 protected:
  std::string FirstEvent(const std::string& query, const std::string& last_id = "") {
    HttpClient client(server_.port());
    client.Send(RequestText("GET /v1/Watch" + query,
                            last_id.empty() ? "" : "Last-Event-ID: " + last_id + "\r\n"));
    EXPECT_EQ(client.ReadHead().headers["Content-Type"], "text/event-stream");
    return client.ReadChunk();
  }

  static std::string IdOf(const std::string& event) {
    return event.substr(4, event.find('\n') - 4);
  }

  HttpServer server_;
};

TEST_F(HttpCalls, EveryMethodOfTheServicesHasARoute) {
  const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
      "curvecast/v1/service.proto");
  ASSERT_NE(file, nullptr);
  ASSERT_GT(file->service_count(), 0);
  for (int s = 0; s < file->service_count(); ++s) {
    for (int m = 0; m < file->service(s)->method_count(); ++m) {
      const auto* method = file->service(s)->method(m);
      EXPECT_THAT(server_.Post(std::string(method->name()), R"({"no_such": 1})").body,
                  AllOf(HasSubstr('"' + std::string(method->input_type()->name()) +
                                  (kOldParser ? ": no_such" : ": invalid")),
                        HasSubstr("no_such")));
    }
  }
}

TEST_F(HttpCalls, SharesItsCatalogWithGrpcAndPrintsDefaults) {
  server_.PutLine("a", 8);
  EXPECT_THAT(RunProgram({ProgramPath("curvecast"), "--server", server_.grpc_address(), "measure",
                          "a", "--json"})
                  .out,
              HasSubstr(R"("length": 8)"));
  auto sampled = server_.Post(
      "Sample", R"({"queries": [{"target": {"name": "a"}, "axis": "u", "at": [0.5, 1]}]})");
  EXPECT_EQ(sampled.headers["Content-Type"], "application/json");
  EXPECT_THAT(sampled.body, AllOf(HasSubstr(R"("value":[4,0,8,0])"), HasSubstr(R"("time_ms":[])"),
                                  HasSubstr(R"("revision":"1")"), Not(HasSubstr("problem"))));
  EXPECT_THAT(server_.Post("Get", R"({"names": ["a"]})").body,
              AllOf(HasSubstr(R"("closed":false)"), Not(HasSubstr("alpha"))));
  EXPECT_EQ(server_.Post("GetStatus", "").status, 200);
}

TEST_F(HttpCalls, AFailureHasAStatusACodeAndItsCause) {
  server_.PutLine("a", 8);
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += R"({"moment":)";
  const struct {
    const char* method;
    std::string json;
    int status;
    const char* says;
  } cases[] = {
      {"Get", R"({"names": ["b"]})", 404, R"({"error":{"code":5,"status":"NOT_FOUND","message":")"},
      {"Bake", R"({"jobs": [{"target": {"name": "b"}, "count": 2}]})", 404, "NOT_FOUND"},
      {"Publish", R"({"deletes": ["a"], "expected_revisions": {"a": 7}})", 409,
       R"(10,"status":"ABORTED")"},
      {"List", R"({"moment": {"revision": "9"}})", 400, "OUT_OF_RANGE"},
      {"Publish", R"({"puts": [{"spline": {"clsed": true}}]})", 400,
       kOldParser ? "(puts[0].spline) clsed" : "puts[0].spline"},
      {"Publish", R"({"puts": [{"spline": {"clsed": true}}]})", 400, "clsed"},
      {"Publish", R"({"puts": [{"spline": {"kind": "wavy"}}]})", 400, "wavy"},
      {"Publish", R"({"lead_ms": "NaN"})", 400, "lead_ms"},
      {"Publish", R"({"lead_ms": "-Infinity"})", 400, "lead_ms"},
      {"Publish", R"({"lead_ms": 1e999})", 400, kOldParser ? "range of double" : "'1e999'"},
      {"Nearest", R"({"points": [1, null, 2]})", 400, "must not hold null"},
      {"Nearest", R"({"points": [[1, 2]]})", 400, "an array must be the value of a field"},
      {"List", deep, 429, "at most 32 levels of nesting in JSON"},
      {"List", "[]", 400, "must be a JSON object"},
      {"List", R"({"prefix": ")", 400, "INVALID_ARGUMENT"},
      {"List", "{\"prefix\": \"\xff\"}", 400, "UTF-8"},
      {"Lisp", "{}", 404, "no method at /v1/Lisp"},
  };
  for (const auto& c : cases) {
    const auto response = server_.Post(c.method, c.json);
    EXPECT_EQ(response.status, c.status) << c.says;
    EXPECT_THAT(response.body, HasSubstr(c.says));
  }
}

TEST_F(HttpCalls, NumbersAndTextComeBackAsTheyWent) {
  const struct {
    const char* text;
    double value;
  } cases[] = {{"-0", -0.0},
               {"-0.0", -0.0},
               {"0.30000000000000004", 0.1 + 0.2},
               {"5e-324", 0x1p-1074},
               {"1152921504606847000", 0x1p60},
               {R"("1e150")", 1e150}};
  for (const auto& c : cases) {
    const auto put = server_.Post(
        "Publish",
        fmt::format(
            R"({{"puts": [{{"name": "n", "source": "\" [[ -0, null", "track": {{"keys": [{{"value": [{}]}}]}}}}]}})",
            c.text));
    ASSERT_EQ(put.status, 200) << put.body;
    const std::string got = server_.Post("Get", R"({"names": ["n"]})").body;
    EXPECT_THAT(got, HasSubstr(R"("source":"\" [[ -0, null")"));
    const std::string_view label = R"("value":[)";
    const double value = std::strtod(got.c_str() + got.find(label) + label.size(), nullptr);
    EXPECT_EQ(std::bit_cast<uint64_t>(value), std::bit_cast<uint64_t>(c.value)) << c.text;
  }
}

TEST_F(HttpCalls, AStreamIsOneMessageALineAndALateFailureIsTheLast) {
  server_.PutLine("a", 8);
  server_.PutLine("vast", 1e60);
  HttpClient client(server_.port());
  auto baked = client.Ask(PostText("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": 3},
      {"target": {"name": "vast"}, "count": 2, "floats": true}]})"));
  EXPECT_EQ(baked.status, 200);
  EXPECT_EQ(baked.headers["Content-Type"], "application/x-ndjson");
  EXPECT_EQ(CountOf(baked.body, "\n"), 2);
  EXPECT_THAT(baked.body, AllOf(HasSubstr(R"("value":[0,0,4,0,8,0])"),
                                HasSubstr("}\n{\"error\":{\"code\":3,"), EndsWith("}}\n")));
  EXPECT_EQ(client.Ask(PostText("List", "{}")).status, 200) << "the connection is still good";
}

TEST_F(HttpCalls, RefusesAReplyThatIsTooLargeToPrint) {
  server_.PutLine("a", 8);
  std::string at = "1";
  for (int i = 1; i < 400'000; ++i) at += ",1";
  const auto response = server_.Post(
      "Sample",
      R"({"queries": [{"target": {"name": "a"}, "all_columns": true, "at": [)" + at + "]}]}");
  EXPECT_EQ(response.status, 429);
  EXPECT_THAT(response.body.substr(0, 300), HasSubstr("at most 16777216 bytes"));
}

TEST_F(HttpCalls, EventsBringASnapshotAndThenEachCommit) {
  server_.PutLine("in/a", 1);
  server_.PutLine("out/a", 1);
  HttpClient client(server_.port());
  client.Send(RequestText(
      "GET /v1/Watch?request=%7B%22prefixes%22:+[%22in%22],%22bookmark_ms%22:60000%7d"));
  EXPECT_EQ(client.ReadHead().status, 200);
  EXPECT_THAT(client.ReadChunk(),
              AllOf(StartsWith("id: 2-"), HasSubstr(R"("snapshot":true)"), HasSubstr("in/a"),
                    Not(HasSubstr("out/a")), EndsWith("}\n\n")));
  EXPECT_THAT(client.ReadChunk(), StartsWith("data: {")) << "a bookmark has no id";
  server_.PutLine("in/b", 1);
  EXPECT_THAT(client.ReadChunk(), AllOf(StartsWith("id: 3-"), HasSubstr("in/b")));
}

TEST_F(HttpCalls, LastEventIdResumesOrStartsAfresh) {
  server_.PutLine("a", 1);
  const std::string id = IdOf(FirstEvent(""));
  server_.PutLine("b", 1);
  EXPECT_THAT(FirstEvent("", id), AllOf(StartsWith("id: 2-"), HasSubstr(R"("snapshot":false)")));
  for (const std::string& bad : std::vector<std::string>{"2-1", "9-9", "nonsense"}) {
    EXPECT_THAT(FirstEvent("", bad), AllOf(StartsWith("id: 2-"), HasSubstr(R"("snapshot":true)")))
        << bad;
  }
}

TEST_F(HttpCalls, OnlyTheLastPieceOfACommitHasAnId) {
  std::string keys = R"({"value": [0]})";
  for (int i = 1; i < 60'000; ++i) keys += fmt::format(R"(,{{"time_ms": {}, "value": [1]}})", i);
  ASSERT_EQ(
      server_.Post("Publish", R"({"puts": [{"name": "t", "track": {"keys": [)" + keys + "]}}]}")
          .status,
      200);
  HttpClient client(server_.port());
  client.Send(RequestText("GET /v1/Watch"));
  client.ReadHead();
  int earlier = 0;
  std::string event = client.ReadChunk();
  for (; CountOf(event, R"("more":true)") == 1; event = client.ReadChunk(), ++earlier) {
    EXPECT_EQ(event.substr(0, 5), "data:");
  }
  EXPECT_GT(earlier, 0);
  EXPECT_THAT(FirstEvent("", IdOf(event.substr(0, 99))).substr(0, 30),
              StartsWith(R"(data: {"snapshot":false)"));
}

TEST_F(HttpCalls, AWatchThatFailsSaysWhyInAnEvent) {
  const struct {
    const char* query;
    const char* says;
  } cases[] = {{"?request=%7B%22bookmark_ms%22:1%7D", "bookmark_ms: must be"},
               {"?request=%7B%22cursor%22:%7B%22revision%22:5%7D%7D", "FAILED_PRECONDITION"},
               {"?request=%7", "hexadecimal"},
               {"?prefix=a", "request=URL_ENCODED_JSON"}};
  for (const auto& c : cases) {
    EXPECT_THAT(FirstEvent(c.query),
                AllOf(StartsWith("event: failure\ndata: {\"error\":"), HasSubstr(c.says)));
  }
}

}  // namespace
}  // namespace curvecast
