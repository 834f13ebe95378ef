using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Curvecast.Tests;

internal sealed class CheckFailedException(string message) : Exception(message);

/// <summary>What tests assert with.</summary>
internal static class Check
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new CheckFailedException($"not true: {what}");
    }

    public static void Equal<T>(T got, T want,
        [CallerArgumentExpression(nameof(got))] string what = "")
    {
        if (!Equals(got, want)) throw new CheckFailedException($"{what}: got {got}, want {want}");
    }

    public static void Same<T>(IEnumerable<T> got, T[] want,
        [CallerArgumentExpression(nameof(got))] string what = "") =>
        Equal(string.Join(", ", got), string.Join(", ", want), what);

    /// <summary>A double prints differently for every pattern of bits but NaN's.</summary>
    public static void SameBits(Double4 got, double[] want,
        [CallerArgumentExpression(nameof(got))] string what = "") =>
        Same([got.X, got.Y, got.Z, got.W], [.. want, .. new double[4 - want.Length]], what);

    public static void Near(double got, double want, double tolerance = 1e-6,
        [CallerArgumentExpression(nameof(got))] string what = "") =>
        True(Math.Abs(got - want) <= tolerance, $"{what} is {got}, near {want}");

    public static void Mentions(string? text, string part) =>
        True(text?.Contains(part, StringComparison.Ordinal) == true, $"'{text}' has '{part}'");

    public static T Throws<T>(Action call) where T : Exception =>
        ThrowsAsync<T>(() => { call(); return Task.CompletedTask; }).GetAwaiter().GetResult();

    public static async Task<T> ThrowsAsync<T>(Func<Task> call) where T : Exception
    {
        try
        {
            await call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new CheckFailedException($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(StatusCode code, string part, Action call) =>
        IsFailure(Throws<CurvecastException>(call), code, part);

    public static async Task FailsAsync(StatusCode code, string part, Func<Task> call) =>
        IsFailure(await ThrowsAsync<CurvecastException>(call), code, part);

    public static void IsFailure(CurvecastException? failure, StatusCode code, string part)
    {
        Equal(failure?.Code, code, $"the code of '{failure?.Message}'");
        Mentions(failure?.Message, part);
    }

    public static async Task Eventually(Func<bool> holds,
        [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        for (var waited = Stopwatch.StartNew(); !holds(); await Task.Delay(2))
            True(waited.Elapsed < Patience, $"in time, {what}");
    }
}
