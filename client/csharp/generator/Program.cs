// Writes the typed messages and calls, from what `protoc --descriptor_set_out` gives with
// `--include_source_info`.

using Curvecast.Generator;

if (args is not [string set, string folder])
{
    Console.Error.WriteLine("Usage: Generator DESCRIPTOR_SET FOLDER");
    return 2;
}

List<Descriptor> files = Descriptor.ReadFiles(File.ReadAllBytes(set));
Write("Messages.g.cs", MessageFile.Write(files));
Write("Calls.g.cs", CallFile.Write(files));
return 0;

// An unchanged file keeps its time, so that nothing is compiled again.
void Write(string name, string text)
{
    string path = Path.Combine(Directory.CreateDirectory(folder).FullName, name);
    if (!File.Exists(path) || File.ReadAllText(path) != text) File.WriteAllText(path, text);
}
