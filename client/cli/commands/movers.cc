// The commands about what moves: movers and rebase.
#include <google/protobuf/descriptor.h>

#include "curvecast/client/cli/command.h"
#include "curvecast/client/cli/json.h"
#include "curvecast/client/cli/output.h"
#include "curvecast/client/cli/requests.h"
#include "curvecast/client/cli/text.h"
#include "curvecast/client/formats/decode_text.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/client/formats/message_json.h"

namespace curvecast::cli {
namespace {

constexpr Flag kInstances{
    "instances", Flag::kPath, "FILE",
    "Sample the instances of movers in this file, as rebase takes it, instead of all the movers."};

// A file of the form {"instances": [...]}, with the moment that the flags give.
Result<v1::RebaseRequest> ReadInstances(const std::string& path, const Arguments& arguments,
                                        const Client& client) {
  v1::RebaseRequest request;
  const auto read = ReadBytes(path).and_then(DecodeText).and_then([&](const std::string& text) {
    return ReadMessageJson(text, request);
  });
  if (!read) return Forward(read, path);
  if (request.has_moment())
    return InvalidArgument("{}: moment: give it with --at, --revision and --clock", path);
  auto moment = MomentOf(arguments, client);
  if (!moment) return Forward(moment);
  moment->set_clock(arguments.Text(kClock));
  *request.mutable_moment() = *moment;
  return request;
}

Result<> Rebase(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  const std::string& path = arguments.words()[0];
  const auto rebased =
      ReadInstances(path, arguments, client).and_then([&](const v1::RebaseRequest& request) {
        return client.Rebase(request);
      });
  if (!rebased) return Forward(rebased);
  v1::RebaseRequest file;
  for (const v1::RebaseResult& result : rebased->results()) {
    if (result.has_problem()) {
      return Fail(ErrorOf(result.problem()).code, "{}: instances[{}]: {}", path,
                  file.instances_size(), result.problem().message());
    }
    *file.add_instances() = result.instance();
  }
  return Print(WriteMessageJson(file));
}

// Entry `index` of a column of numbers.
std::vector<double> EntryOf(const v1::Samples& samples,
                            const google::protobuf::FieldDescriptor* column, int index) {
  const auto* reflection = v1::Samples::GetReflection();
  const int width = reflection->FieldSize(samples, column) / static_cast<int>(samples.count());
  std::vector<double> numbers(width);
  for (int i = 0; i < width; ++i)
    numbers[i] = reflection->GetRepeatedDouble(samples, column, index * width + i);
  return numbers;
}

Result<v1::SampleSceneRequest> SceneRequestOf(const Arguments& arguments, const Client& client) {
  v1::SampleSceneRequest request;
  request.set_all_columns(true);
  request.set_with_phases(true);
  if (!arguments.Has(kInstances) || !arguments.words().empty())
    request.set_prefix(arguments.words().empty() ? "" : arguments.words()[0]);
  if (arguments.Has(kInstances)) {
    const auto file = ReadInstances(arguments.Text(kInstances), arguments, client);
    if (!file) return Forward(file);
    *request.mutable_instances() = file->instances();
    *request.mutable_moment() = file->moment();
    return request;
  }
  const auto moment = MomentOf(arguments, client);
  if (!moment) return Forward(moment);
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  return request;
}

// Adds what is known of sample `i` of a group of movers.
void DescribeMover(const v1::SampleGroup& group, int i, Row& row, JsonMembers& members) {
  const v1::Samples& samples = group.samples();
  for (const char* name : {"value", "velocity", "distance", "lap"}) {
    std::vector<std::string> readable;
    std::vector<std::string> exact;
    for (const double number :
         EntryOf(samples, v1::Samples::descriptor()->FindFieldByName(name), i)) {
      readable.push_back(Readable(number));
      exact.push_back(JsonNumber(number));
    }
    const bool is_vector = row.size() < 3;
    members.emplace_back(name, is_vector ? JsonArray(exact) : exact[0]);
    row.push_back(Join(readable, ", "));
  }
  std::vector<std::string> remarks;
  if (samples.done(i)) remarks.emplace_back("done");
  if (const std::string off = OffTimetable(group.phase_ms(i)); !off.empty())
    remarks.push_back("off its timetable: " + off);
  row.push_back(Join(remarks, ", "));
  members.emplace_back("done", samples.done(i) ? "true" : "false");
  members.emplace_back("phase_ms", JsonNumber(group.phase_ms(i)));
}

Result<> Movers(const Arguments& arguments) {
  const Client client = ClientOf(arguments);
  const auto request = SceneRequestOf(arguments, client);
  if (!request) return Forward(request);
  const auto scene = client.SampleScene(*request);
  if (!scene) return Forward(scene);
  if (!scene->problems().empty()) return Failure(ErrorOf(scene->problems(0).problem()));

  std::vector<Row> rows = {{"mover", "position", "velocity", "distance", "lap", ""}};
  std::vector<std::string> movers;
  for (const v1::SampleGroup& group : scene->groups()) {
    if (group.kind() != "mover") {
      return InvalidArgument("{}: instances[{}]: must be of a mover, got a {}",
                             arguments.Text(kInstances), group.instances(0), group.kind());
    }
    for (int i = 0; i < group.names_size(); ++i) {
      JsonMembers members = {{"name", JsonString(group.names(i))}};
      DescribeMover(group, i, rows.emplace_back(Row{group.names(i)}), members);
      movers.push_back(JsonObject(members));
    }
    for (int i = 0; i < group.instances_size(); ++i) {
      const auto index = static_cast<int>(group.instances(i));
      const v1::Target& target = request->instances(index).target();
      const std::string& name = target.has_name() ? target.name() : target.asset().name();
      JsonMembers members = {{"name", JsonString(name)}, {"instance", std::to_string(index)}};
      DescribeMover(group, group.names_size() + i,
                    rows.emplace_back(Row{fmt::format("{} [{}]", name, index)}), members);
      movers.push_back(JsonObject(members));
    }
  }
  if (arguments.Has(kJson)) {
    return PrintJson({{"revision", std::to_string(scene->stamp().revision())},
                      {"server_ms", JsonNumber(scene->stamp().server_ms())},
                      {"movers", JsonArray(movers)}});
  }
  return Print(movers.empty() ? "No movers.\n" : Table(std::move(rows)));
}

}  // namespace

Command MoversCommand() {
  return {
      .name = "movers",
      .summary = "Say where every mover is.",
      .details =
          "All the movers under PREFIX are sampled at one instant. For more about one, use sample.",
      .words = {"[PREFIX]", 0, 1},
      .flags = {kAt, kRevision, kClock, kInstances},
      .examples = {"movers level1", "movers level1 --clock match/7", "movers --at -2s --json"},
      .run = Movers};
}

Command RebaseCommand() {
  return {.name = "rebase",
          .summary = "Bring instances up to date with the edits since they began.",
          .details =
              "FILE is JSON, {\"instances\": [...]}, and each instance has a revision. The output "
              "has the same form, plays the same, and needs none of those edits.",
          .words = {"FILE", 1, 1},
          .flags = {kAt, kRevision, kClock},
          .examples = {"rebase enemies.json > rebased.json"},
          .run = Rebase};
}

}  // namespace curvecast::cli
