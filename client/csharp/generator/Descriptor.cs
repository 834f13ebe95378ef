using System.Text;
using Curvecast.Messages;

namespace Curvecast.Generator;

/// <summary>Any message of descriptor.proto, whose fields are asked for by number.</summary>
internal sealed class Descriptor
{
    private readonly List<(int Number, ulong Bits, byte[]? Bytes)> _fields = [];
    private readonly Dictionary<string, string> _comments;
    // Its place in its file, as SourceCodeInfo.Location.path gives it.
    private readonly string _path;

    private Descriptor(byte[] bytes, string path, Dictionary<string, string> comments)
    {
        (_path, _comments) = (path, comments);
        var reader = new WireReader(bytes);
        while (!reader.Rest.IsEmpty)
        {
            (int number, WireType type) = reader.ReadTag();
            _fields.Add(type == WireType.Delimited
                ? (number, 0, reader.ReadDelimited().Rest.ToArray())
                : (number, reader.ReadBits(type), null));
        }
    }

    /// <summary>Every kind of descriptor has its name in field 1.</summary>
    public string Name => Text(1);

    public string Comment => _comments.GetValueOrDefault(_path, "");

    /// <summary>The files of a FileDescriptorSet.</summary>
    public static List<Descriptor> ReadFiles(byte[] set) =>
        new Descriptor(set, "", []).Blobs(1).Select(ReadFile).ToList();

    public bool Has(int number) => _fields.Exists(field => field.Number == number);

    public int Number(int number) => (int)_fields.Find(field => field.Number == number).Bits;

    public string Text(int number) => Encoding.UTF8.GetString(Blobs(number).FirstOrDefault([]));

    public List<Descriptor> Children(int number) => Blobs(number)
        .Select((bytes, index) => new Descriptor(bytes, $"{_path}/{number}/{index}", _comments))
        .ToList();

    private IEnumerable<byte[]> Blobs(int number) =>
        _fields.Where(field => field.Number == number).Select(field => field.Bytes!);

    private static Descriptor ReadFile(byte[] bytes)
    {
        const int SourceCodeInfo = 9, Location = 1, Path = 1, LeadingComments = 3;
        var file = new Descriptor(bytes, "", []);
        foreach (Descriptor place in file.Children(SourceCodeInfo).Single().Children(Location))
        {
            if (!place.Has(LeadingComments)) continue;
            var path = new StringBuilder();
            var steps = new WireReader(place.Blobs(Path).Single());
            while (!steps.Rest.IsEmpty) path.Append('/').Append(steps.ReadVarint());
            file._comments[path.ToString()] = place.Text(LeadingComments);
        }
        return file;
    }
}
