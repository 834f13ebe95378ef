namespace Curvecast.Generator;

/// <summary>What the protos' names become in C#.</summary>
internal static class Names
{
    private const string Package = ".curvecast.v1.";

    /// <summary>Both `ping_pong` and `PING_PONG` become PingPong.</summary>
    public static string Pascal(string name) => string.Concat(
        name.Split('_', StringSplitOptions.RemoveEmptyEntries)
            .Select(word => char.ToUpperInvariant(word[0]) + word[1..].ToLowerInvariant()));

    /// <summary>
    /// A nested type is moved out, so `Spline.Kind` becomes SplineKind. Inside its message it would
    /// clash with the property of the same name.
    /// </summary>
    public static string Type(string fullName) =>
        fullName.StartsWith(Package, StringComparison.Ordinal)
            ? "global::Curvecast.V1." + Bare(fullName)
            : throw new NotSupportedException($"{fullName}: is not in curvecast.v1");

    public static string Bare(string fullName) => fullName[Package.Length..].Replace(".", "");
}
