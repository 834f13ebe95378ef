namespace Curvecast.Generator;

/// <summary>Writes a method of Client for each call, and one of View for each query.</summary>
internal static class CallFile
{
    private const int FileServices = 6, Methods = 2, Input = 2, Output = 3, ServerStreaming = 6;

    public static string Write(List<Descriptor> files)
    {
        var calls = files.SelectMany(file => file.Children(FileServices))
            .SelectMany(service => service.Children(Methods),
                (service, method) => (service, method))
            .ToList();
        var code = new Code(
            "System.Collections.Generic", "System.Threading", "System.Threading.Tasks");
        code.Block("namespace Curvecast", () =>
        {
            code.Block("public sealed partial class Client",
                () => calls.ForEach(call => ClientMethod(code, call.method)));
            code.Block("public readonly partial struct View", () =>
            {
                // These are the calls that curvecast_query answers.
                foreach ((Descriptor service, Descriptor method) in calls)
                {
                    // The native library leaves it out.
                    if (method.Name == "Reshape") continue;
                    if (service.Name == "QueryService" || method.Name is "Get" or "List" or "Diff")
                        ViewMethod(code, method);
                }
            });
        });
        return code.ToString();
    }

    private static void ClientMethod(Code code, Descriptor method)
    {
        (string request, string reply, bool streams) = Signature(method);
        code.Summary(method.Comment, method.Name);
        code.Line($"public {(streams ? "IAsyncEnumerable" : "Task")}<{reply}> {method.Name}Async(");
        code.Line($"    {request} request, CancellationToken cancellationToken = default) =>");
        code.Line($"    {(streams ? "Stream" : "Call")}(\"{method.Name}\", request, " +
            $"{reply}.Codec, cancellationToken);");
    }

    private static void ViewMethod(Code code, Descriptor method)
    {
        (string request, string reply, bool streams) = Signature(method);
        code.Summary(method.Comment + "The view answers it, at its own moment by default.");
        code.Line($"public {(streams ? $"IReadOnlyList<{reply}>" : reply)} {method.Name}(" +
            $"{request} request) =>");
        code.Line($"    Query(\"{method.Name}\", request, {reply}.Codec){(streams ? "" : "[0]")};");
    }

    private static (string Request, string Reply, bool Streams) Signature(Descriptor method) => (
        Names.Type(method.Text(Input)), Names.Type(method.Text(Output)),
        method.Number(ServerStreaming) != 0);
}
