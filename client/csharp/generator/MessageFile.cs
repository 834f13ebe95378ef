namespace Curvecast.Generator;

/// <summary>Writes a class for each message, and an enum with a codec for each enum.</summary>
internal sealed class MessageFile
{
    private readonly Code _code = new("System", "System.Collections.Generic", "Curvecast.Messages");

    public static string Write(List<Descriptor> files)
    {
        const int FileMessages = 4, FileEnums = 5;
        var writer = new MessageFile();
        writer._code.Block("namespace Curvecast.V1", () =>
        {
            foreach (Descriptor file in files)
            {
                file.Children(FileMessages).ForEach(message => writer.Message(message, ""));
                file.Children(FileEnums).ForEach(type => writer.Enum(type, type.Name, ""));
            }
        });
        return writer._code.ToString();
    }

    private void Message(Descriptor message, string outer)
    {
        const int Fields = 2, Nested = 3, Enums = 4, Options = 7, MapEntry = 7, Oneofs = 8;
        static bool IsMap(Descriptor nested) =>
            nested.Children(Options).Exists(options => options.Number(MapEntry) != 0);

        string name = outer + message.Name;
        List<Descriptor> nested = message.Children(Nested), enums = message.Children(Enums);
        List<Field> fields = message.Children(Fields)
            .ConvertAll(field => new Field(field, name, nested.FindAll(IsMap)));
        nested.FindAll(type => !IsMap(type)).ForEach(type => Message(type, name));
        enums.ForEach(type => Enum(type, name + type.Name, message.Comment));
        // Such a message only gives its enums a scope.
        if (fields.Count == 0 && enums.Count > 0) return;

        _code.Summary(message.Comment, name);
        _code.Block($"public sealed partial class {name} : ProtoMessage", () =>
        {
            _code.Line($"internal static readonly MessageCodec<{name}> Codec = new(() => new());");
            fields.FindAll(field => field.Oneof == null).ForEach(Property);
            foreach (var members in fields.Where(f => f.Oneof != null).GroupBy(f => f.Oneof!.Value))
                Oneof(message.Children(Oneofs)[members.Key], [.. members]);
            if (fields.Exists(field => field.Name == "stamp"))
                _code.Line("internal override ulong StampedRevision => Stamp?.Revision ?? 0;");
            Parsers(name);
            fields.Sort((a, b) => a.Number - b.Number);
            WriteFields(fields);
            ReadFields(fields);
        });
        _code.Line("");
    }

    private void Property(Field field)
    {
        _code.Summary(field.Comment, field.Name);
        (string type, string name) = (field.Type, field.Property);
        _code.Line(field.Shape switch
        {
            Shape.List => $"public List<{type}> {name} {{ get; }} = new();",
            Shape.Map => $"public Dictionary<string, {type}> {name} {{ get; }} = new();",
            Shape.Optional => $"public {type}? {name} {{ get; set; }}",
            _ when type == "string" => $"public string {name} {{ get; set; }} = \"\";",
            _ => $"public {type} {name} {{ get; set; }}",
        });
    }

    private void Oneof(Descriptor oneof, List<Field> members)
    {
        string others = string.Join(", ", members.Select(field => field.Property));
        string clear = "Clear" + Names.Pascal(oneof.Name);
        foreach (Field field in members)
        {
            _code.Line($"private {field.Type}? _{field.Name};");
            _code.Summary($"{field.Comment}Only one of {others} is set: the last to be given.");
            _code.Block($"public {field.Type}? {field.Property}", () =>
            {
                _code.Line($"get => _{field.Name};");
                _code.Line($"set {{ if (value is not null) {clear}(); _{field.Name} = value; }}");
            });
        }
        _code.Block($"private void {clear}()",
            () => members.ForEach(field => _code.Line($"_{field.Name} = null;")));
    }

    private void Parsers(string name)
    {
        _code.Summary("Reads Protobuf's binary form.");
        _code.Line(
            $"public static {name} FromBytes(ReadOnlySpan<byte> bytes) => Codec.FromBytes(bytes);");
        _code.Summary("Reads proto3 JSON.");
        _code.Line($"public static {name} FromJson(string json) => Codec.FromJson(json);");
    }

    private void WriteFields(List<Field> fields) =>
        _code.Block("internal override void WriteFields(FieldWriter writer)", () =>
        {
            foreach (Field field in fields)
            {
                string place = $"writer, {field.Number}, \"{field.Name}\"";
                (string name, string codec) = (field.Property, field.Codec);
                string value = $"value{field.Number}";
                _code.Line(field.Shape == Shape.Optional
                    ? $"if ({name} is {{ }} {value}) {codec}.Write({place}, {value});"
                    : $"{codec}.Write{field.Shape}({place}, {name});");
            }
        });

    private void ReadFields(List<Field> fields)
    {
        _code.Block("internal override bool ReadField(int number, ref FieldReader reader)", () =>
            _code.Block("switch (number)", () =>
            {
                foreach (Field field in fields)
                {
                    (string name, string codec) = (field.Property, field.Codec);
                    string read = field.Shape switch
                    {
                        Shape.List or Shape.Map => $"{codec}.Read{field.Shape}(ref reader, {name})",
                        _ when field.IsMessage => $"{name} = {codec}.Merge(ref reader, {name})",
                        _ => $"{name} = {codec}.Read(ref reader)",
                    };
                    _code.Line($"case {field.Number}: {read}; return true;");
                }
                _code.Line("default: return false;");
            }));
        _code.Block("internal override int NumberOf(string name) => name switch", () =>
        {
            foreach (Field field in fields)
            {
                var names = new[] { field.Name, field.JsonName }.Distinct();
                _code.Line($"\"{string.Join("\" or \"", names)}\" => {field.Number},");
            }
            _code.Line("_ => 0,");
        }, "};");
    }

    private void Enum(Descriptor type, string name, string outerComment)
    {
        const int Values = 2, Number = 2;
        List<Descriptor> values = type.Children(Values);
        _code.Summary(type.Comment, outerComment);
        _code.Block($"public enum {name}", () => values.ForEach(value =>
        {
            _code.Summary(value.Comment, value.Name);
            _code.Line($"{Names.Pascal(value.Name)} = {value.Number(Number)},");
        }));
        _code.Block("internal static partial class Enums", () =>
        {
            string full = "global::Curvecast.V1." + name;
            string names = string.Join(", ", values.Select(value => $"\"{value.Name}\""));
            string numbers = string.Join(", ", values.Select(value => value.Number(Number)));
            _code.Line($"public static readonly NumberCodec<{full}> {name} =");
            _code.Line($"    Scalars.Enum<{full}>(value => (int)value, number => ({full})number,");
            _code.Line($"        new[] {{ {names} }}, new[] {{ {numbers} }});");
        });
        _code.Line("");
    }
}
