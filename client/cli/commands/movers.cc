// The commands about what moves: movers and rebase.
#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <map>
#include <set>

#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/input/instances_file.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/sequence_rows.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/sampling_flags.h"
#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast::cli {
namespace {

constexpr Flag kInstances{"instances", Flag::kPath, "FILE",
                          "Sample the instances of movers and sequences in this file, as rebase "
                          "takes it, instead of all the movers."};
constexpr Flag kSort{"sort", Flag::kText, "ORDER",
                     "name, or travelled for a running order with the leader first."};
constexpr Flag kKeep{
    "keep", Flag::kNumber, "MS",
    "Merge steering changes older than this, to keep instances small. Default: keep all."};

Result<> Rebase(const Arguments& arguments) {
  const auto source = SourceOf(arguments, {.parts = FileNeeds::kOfAll, .clocks = true});
  if (!source) return Forward(source);
  const std::string& path = arguments.words()[0];
  const auto rebased =
      ReadInstances(path, arguments, *source).and_then([&](v1::RebaseRequest request) {
        if (const auto keep_ms = arguments.Number(kKeep)) request.set_keep_ms(*keep_ms);
        return source->Rebase(request);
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

Result<v1::SampleSceneRequest> SceneRequestOf(const Arguments& arguments, const Source& source) {
  v1::SampleSceneRequest request;
  request.set_all_columns(true);
  request.set_world(arguments.Has(kWorld));
  request.set_with_phases(true);
  if (!arguments.Has(kInstances) || !arguments.words().empty())
    request.set_prefix(arguments.words().empty() ? "" : arguments.words()[0]);
  if (arguments.Has(kInstances)) {
    const auto file = ReadInstances(arguments.Text(kInstances), arguments, source);
    if (!file) return Forward(file);
    *request.mutable_instances() = file->instances();
    *request.mutable_moment() = file->moment();
    return request;
  }
  const auto moment = source.MomentOf(arguments);
  if (!moment) return Forward(moment);
  *request.mutable_moment() = *moment;
  request.mutable_moment()->set_clock(arguments.Text(kClock));
  return request;
}

// One mover or instance, for the table and for JSON.
struct MoverLine {
  std::string name;
  double travelled = 0;
  Row row;
  JsonMembers members;
};

// Sample `i` of a group of movers, which is of `spec` or of an instance of it.
MoverLine DescribeMover(const v1::SampleGroup& group, int i, const v1::Asset& spec) {
  const v1::Samples& samples = group.samples();
  MoverLine line{spec.name(), samples.travelled(i), {spec.name()}};
  auto& [name, travelled, row, members] = line;
  members.emplace_back("name", JsonString(name));
  const bool is_instance = i >= group.names_size();
  if (is_instance) {
    const uint32_t index = group.instances(i - group.names_size());
    row[0] += fmt::format(" [{}]", index);
    members.emplace_back("instance", std::to_string(index));
  }
  for (const char* column : {"value", "velocity", "distance", "lap", "travelled"}) {
    std::vector<std::string> readable;
    std::vector<std::string> exact;
    for (const double number :
         EntryOf(samples, v1::Samples::descriptor()->FindFieldByName(column), i)) {
      readable.push_back(Readable(number));
      exact.push_back(JsonNumber(number));
    }
    const bool is_vector = row.size() < 3;
    members.emplace_back(column, is_vector ? JsonArray(exact) : exact[0]);
    row.push_back(Join(readable, ", "));
  }
  members.emplace_back("done", samples.done(i) ? "true" : "false");
  members.emplace_back("phase_ms", JsonNumber(group.phase_ms(i)));
  std::vector<std::string> remarks;
  if (spec.mover().has_follows()) {
    const double behind = spec.mover().follows().behind();
    const std::string leader = ResolveReference(name, spec.mover().follows().mover());
    remarks.push_back(fmt::format("{} {} {}", Readable(std::abs(behind)),
                                  behind < 0 ? "ahead of" : "behind", leader));
    members.emplace_back("follows", JsonString(leader));
  }
  if (spec.mover().wait_to_play() && !is_instance) {
    remarks.emplace_back("waits to be played");
    members.emplace_back("wait_to_play", "true");
  }
  if (samples.done(i)) remarks.emplace_back("done");
  if (const std::string off = OffTimetable(group.phase_ms(i)); !off.empty())
    remarks.push_back("off its timetable: " + off);
  row.push_back(Join(remarks, ", "));
  return line;
}

// The spec behind each sample of a group.
Result<std::vector<v1::Asset>> SpecsOf(const v1::SampleGroup& group,
                                       const v1::SampleSceneRequest& request, const Source& source,
                                       uint64_t revision) {
  std::set<std::string> names(group.names().begin(), group.names().end());
  const auto target_of = [&](uint32_t index) -> const v1::Target& {
    return request.instances(static_cast<int>(index)).target();
  };
  for (const uint32_t index : group.instances()) {
    if (target_of(index).has_name()) names.insert(target_of(index).name());
  }
  v1::GetRequest get;
  get.mutable_names()->Assign(names.begin(), names.end());
  get.mutable_moment()->set_revision(revision);
  get.mutable_moment()->set_overlay(request.moment().overlay());
  const auto got = names.empty() ? v1::GetResponse() : source.Get(get);
  if (!got) return Forward(got);
  std::map<std::string, const v1::Asset*> stored;
  for (const v1::StoredAsset& asset : got->assets()) stored[asset.spec().name()] = &asset.spec();
  std::vector<v1::Asset> specs;
  for (const std::string& name : group.names()) specs.push_back(*stored.at(name));
  for (const uint32_t index : group.instances()) {
    const v1::Target& target = target_of(index);
    specs.push_back(target.has_name() ? *stored.at(target.name()) : target.asset());
  }
  return specs;
}

// An instance of a sequence, which has `group` to itself, as JSON or as text.
std::string DescribeSequence(const v1::SampleGroup& group, const v1::SampleSceneRequest& request,
                             bool as_json) {
  const uint32_t index = group.instances(0);
  const std::string& name = NameOf(request.instances(static_cast<int>(index)).target());
  const std::vector<SampleColumn> columns = ColumnsOf(group.samples(), {});
  if (!as_json)
    return fmt::format("{} [{}]:\n{}", Printable(name), index, SequenceSampleText(columns, 0));
  JsonMembers members = SequenceSampleJson(columns, 0);
  members.insert(members.begin(),
                 {{"name", JsonString(name)}, {"instance", std::to_string(index)}});
  return JsonObject(members);
}

Result<> PrintMovers(const Arguments& arguments, const v1::Stamp& stamp,
                     std::vector<MoverLine> lines, std::vector<std::string> sequences) {
  std::vector<Row> rows = {{"mover", "position", "velocity", "distance", "lap", "travelled", ""}};
  if (arguments.Has(kSort)) {
    const auto order = Choose(kSort, arguments.Text(kSort), {"name", "travelled"});
    if (!order) return Forward(order);
    std::ranges::stable_sort(lines, {}, &MoverLine::name);
    if (*order == 1) {
      std::ranges::stable_sort(lines, std::greater(), &MoverLine::travelled);
      rows[0].insert(rows[0].begin(), "place");
      for (size_t i = 0; i < lines.size(); ++i)
        lines[i].row.insert(lines[i].row.begin(), std::to_string(i + 1));
    }
  }
  std::vector<std::string> movers;
  for (MoverLine& line : lines) {
    rows.push_back(std::move(line.row));
    movers.push_back(JsonObject(line.members));
  }
  if (!arguments.Has(kJson)) {
    if (!movers.empty()) sequences.insert(sequences.begin(), Table(std::move(rows)));
    return Print(sequences.empty() ? "No movers.\n" : Join(sequences, "\n"));
  }
  JsonMembers members = {{"revision", std::to_string(stamp.revision())},
                         {"server_ms", JsonNumber(stamp.server_ms())},
                         {"movers", JsonArray(movers)}};
  if (!sequences.empty()) members.emplace_back("sequences", JsonArray(sequences));
  return PrintJson(members);
}

Result<> Movers(const Arguments& arguments) {
  const auto source = SourceOf(arguments, {.parts = FileNeeds::kOfAll, .clocks = true});
  if (!source) return Forward(source);
  const auto request = SceneRequestOf(arguments, *source);
  if (!request) return Forward(request);
  const auto scene = source->SampleScene(*request);
  if (!scene) return Forward(scene);
  if (!scene->problems().empty()) {
    const v1::SceneProblem& first = scene->problems(0);
    if (!first.has_instance()) return source->files().Locate(ErrorOf(first.problem()));
    return Fail(ErrorOf(first.problem()).code, "{}: instances[{}]: {}", arguments.Text(kInstances),
                first.instance(), first.problem().message());
  }

  std::vector<MoverLine> lines;
  std::vector<std::string> sequences;
  for (const v1::SampleGroup& group : scene->groups()) {
    if (group.kind() == "sequence") {
      sequences.push_back(DescribeSequence(group, *request, arguments.Has(kJson)));
      continue;
    }
    if (group.kind() != "mover") {
      return InvalidArgument("{}: instances[{}]: must be of a mover or a sequence, got a {}",
                             arguments.Text(kInstances), group.instances(0), group.kind());
    }
    const auto specs = SpecsOf(group, *request, *source, scene->stamp().revision());
    if (!specs) return Forward(specs);
    for (int i = 0; i < std::ssize(*specs); ++i)
      lines.push_back(DescribeMover(group, i, (*specs)[i]));
  }
  return PrintMovers(arguments, scene->stamp(), std::move(lines), std::move(sequences));
}

}  // namespace

Command MoversCommand() {
  return {
      .name = "movers",
      .summary = "Say where every mover is.",
      .details =
          "All the movers under PREFIX are sampled at one instant. For more about one, use sample.",
      .words = {"[PREFIX]", 0, 1},
      .flags = WithTargetFlags({kClock, kInstances, kWorld, kSort}),
      .examples = {"movers level1", "movers race --sort travelled", "movers level1 --clock match/7",
                   "movers --at -2s --json"},
      .run = Movers};
}

Command RebaseCommand() {
  return {.name = "rebase",
          .summary = "Bring instances up to date with the edits since they began.",
          .details =
              "FILE is JSON, {\"instances\": [...]}, and each instance has a revision. The output "
              "has the same form, plays the same, and needs none of those edits.",
          .words = {"FILE", 1, 1},
          .flags = WithTargetFlags({kClock, kKeep}),
          .examples = {"rebase enemies.json > rebased.json", "rebase lifts.json --keep 2000"},
          .run = Rebase};
}

}  // namespace curvecast::cli
