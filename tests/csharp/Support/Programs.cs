using System.Diagnostics;
using System.Text;

namespace Curvecast.Tests;

/// <summary>Where things are, and a way to run them.</summary>
internal static class Programs
{
    public static readonly string Root = Setting("CURVECAST_TEST_ROOT");
    public static readonly string Work = Setting("CURVECAST_TEST_WORK");
    public static readonly string Version = Setting("CURVECAST_TEST_VERSION");
    public static readonly string Bin =
        Environment.GetEnvironmentVariable("CURVECAST_BIN") ?? Path.Join(Root, "build/bin");

    public static string NewFolder() =>
        Directory.CreateDirectory(Path.Join(Work, Path.GetRandomFileName())).FullName;

    public static Process Start(string program, IEnumerable<string> args, string? folder = null) =>
        Process.Start(new ProcessStartInfo(program, args)
        {
            WorkingDirectory = folder ?? Root,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;

    /// <summary>Its output. If it fails, what it said is thrown.</summary>
    public static async Task<byte[]> Run(
        string program, string[] args, string? folder = null, string input = "")
    {
        using Process process = Start(program, args, folder);
        if (input.Length > 0) await process.StandardInput.WriteAsync(input);
        process.StandardInput.Close();
        using var output = new MemoryStream();
        Task<string> errors = process.StandardError.ReadToEndAsync();
        await process.StandardOutput.BaseStream.CopyToAsync(output);
        await process.WaitForExitAsync();
        True(process.ExitCode == 0, $"{program} succeeds: {await errors}");
        return output.ToArray();
    }

    public static string Built(string project) => Path.Join(Work, project, "bin/Release/net8.0");

    public static async Task<string> RunDotnet(
        string assembly, string[] args, string? cwd = null) =>
        Encoding.UTF8.GetString(await Run(Environment.ProcessPath!, [assembly, .. args], cwd));

    private static string Setting(string name) => Environment.GetEnvironmentVariable(name) ??
        throw new InvalidOperationException("Start the tests with run.sh.");
}
