namespace Curvecast.Generator;

internal enum Shape { Plain, Optional, List, Map }

/// <summary>A FieldDescriptorProto, in C#'s terms.</summary>
internal sealed class Field
{
    private const int TypeString = 9, TypeMessage = 11, TypeEnum = 14, LabelRepeated = 3;

    private static readonly Dictionary<int, (string Type, string Codec)> s_scalars = new()
    {
        [1] = ("double", "Double"),
        [2] = ("float", "Float"),
        [3] = ("long", "Int64"),
        [4] = ("ulong", "UInt64"),
        [5] = ("int", "Int32"),
        [6] = ("ulong", "Fixed64"),
        [7] = ("uint", "Fixed32"),
        [8] = ("bool", "Bool"),
        [TypeString] = ("string", "String"),
        [13] = ("uint", "UInt32"),
        [15] = ("int", "SFixed32"),
        [16] = ("long", "SFixed64"),
        [17] = ("int", "SInt32"),
        [18] = ("long", "SInt64"),
    };

    private readonly Descriptor _field;

    /// <param name="field">The field.</param>
    /// <param name="owner">The C# name of its message.</param>
    /// <param name="maps">The entry types of that message's maps.</param>
    public Field(Descriptor field, string owner, List<Descriptor> maps)
    {
        _field = field;
        string pascal = Names.Pascal(field.Name);
        Property = pascal == owner ? pascal + "Value" : pascal;
        Descriptor? entry = maps.Find(
            map => TypeNameOf(field).EndsWith("." + map.Name, StringComparison.Ordinal));
        if (entry != null && TypeOf(entry.Children(2)[0]) != TypeString)
            throw new NotSupportedException($"{owner}.{Name}: a map's keys must be strings");

        Descriptor value = entry?.Children(2)[1] ?? field;
        (Type, Codec) = TypeOf(value) switch
        {
            TypeMessage =>
                (Names.Type(TypeNameOf(value)), Names.Type(TypeNameOf(value)) + ".Codec"),
            TypeEnum => (Names.Type(TypeNameOf(value)), "Enums." + Names.Bare(TypeNameOf(value))),
            int type when s_scalars.TryGetValue(type, out var scalar) =>
                (scalar.Type, "Scalars." + scalar.Codec),
            int type => throw new NotSupportedException($"{owner}.{Name}: has the type {type}"),
        };

        // `optional` makes a oneof of one field.
        bool hasOneof = field.Has(9), isOptional = field.Number(17) != 0;
        Oneof = hasOneof && !isOptional ? field.Number(9) : null;
        Shape = entry != null ? Shape.Map
            : field.Number(4) == LabelRepeated ? Shape.List
            : hasOneof || TypeOf(field) == TypeMessage ? Shape.Optional
            : Shape.Plain;
    }

    public string Name => _field.Name;
    public string JsonName => _field.Text(10);
    public int Number => _field.Number(3);
    public string Comment => _field.Comment;
    public string Property { get; }
    /// <summary>Of one value.</summary>
    public string Type { get; }
    public string Codec { get; }
    public Shape Shape { get; }
    public bool IsMessage => TypeOf(_field) == TypeMessage;
    /// <summary>An index in its message's oneofs.</summary>
    public int? Oneof { get; }

    private static int TypeOf(Descriptor field) => field.Number(5);

    private static string TypeNameOf(Descriptor field) => field.Text(6);
}
