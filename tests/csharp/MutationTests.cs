using System.Globalization;
using System.Text.Json;

namespace Curvecast.Tests;

/// <summary>
/// Damaged messages give a value or a FormatException. For a longer run, set CURVECAST_MUTATIONS to
/// the number of inputs.
/// </summary>
internal static class MutationTests
{
    private static readonly int s_count = int.Parse(
        Environment.GetEnvironmentVariable("CURVECAST_MUTATIONS") ?? "3000",
        CultureInfo.InvariantCulture);

    private static readonly string[] s_oddValues = [
        "null",
        "true",
        "-1",
        "-0",
        "0.5",
        "1e999",
        "nul",
        new('9', 400),
        "\"\"",
        "\"NaN\"",
        "\"18446744073709551616\"",
        "\"\\ud800\"",
        "\"\\u12\"",
        "[]",
        "[null]",
        "[[]]",
        "{}",
        "{\"\\udc00\":1}",
        new('[', 200)];

    public static void DamagedBytes()
    {
        var random = new Random(19);
        byte[][] seeds = [.. Replies().Select(json => GetResponse.FromJson(json).ToBytes())];
        for (var tally = new Tally(); !tally.IsDone;)
        {
            byte[] bytes = Damaged(Pick(seeds, random), Pick(seeds, random), random);
            tally.Check(Convert.ToHexString(bytes), () => GetResponse.FromBytes(bytes));
        }
    }

    public static void DamagedJson()
    {
        var random = new Random(19);
        JsonElement[] seeds = [.. Replies().Select(json => JsonDocument.Parse(json).RootElement)];
        for (var tally = new Tally(); !tally.IsDone;)
        {
            string json = Damaged(Pick(seeds, random), random.Next(5, 65), random);
            if (random.Next(5) == 0) json = json.Remove(random.Next(json.Length), 1);
            if (random.Next(20) == 0) json = json[..random.Next(json.Length)];
            tally.Check(json, () => GetResponse.FromJson(json));
        }
    }

    private static IEnumerable<string> Replies()
    {
        string file = Path.Combine(Programs.Root, "tests/fuzz/seeds/assets/railway.json");
        return JsonDocument.Parse(File.ReadAllText(file)).RootElement.EnumerateArray().Select(
            spec => $$"""
            {"stamp":{"revision":"7"},"assets":[{"spec":{{spec}},"patch":{"splices":[1,300]} }]}
            """);
    }

    private static T Pick<T>(T[] items, Random random) => items[random.Next(items.Length)];

    // Most changes keep the length, since any other breaks the message around it.
    private static byte[] Damaged(byte[] bytes, byte[] other, Random random)
    {
        for (int left = random.Next(1, 4); left > 0; --left)
        {
            (int at, int size) = (random.Next(bytes.Length), random.Next(1, 13));
            byte[] piece = random.Next(4) switch
            {
                0 => [(byte)random.Next(256)],
                1 => [(byte)(bytes[at] ^ 1 << random.Next(8))],
                2 => [.. Enumerable.Repeat((byte)255, size)],
                _ => [.. other.Skip(random.Next(other.Length)).Take(size)],
            };
            int gone = random.Next(8) > 0 ? piece.Length : random.Next(4);
            bytes = [.. bytes.Take(at), .. piece, .. bytes.Skip(at + gone)];
        }
        return bytes;
    }

    // Replaces one value in `rate`.
    private static string Damaged(JsonElement value, int rate, Random random)
    {
        if (random.Next(rate) == 0) return Pick(s_oddValues, random);
        return value.ValueKind switch
        {
            JsonValueKind.Array => "[" + string.Join(',',
                value.EnumerateArray().Select(item => Damaged(item, rate, random))) + "]",
            JsonValueKind.Object => "{" + string.Join(',', value.EnumerateObject().Select(
                field => $"\"{field.Name}\":{Damaged(field.Value, rate, random)}")) + "}",
            _ => value.GetRawText(),
        };
    }

    private sealed class Tally
    {
        private int _tried;
        private int _read;

        public bool IsDone => _tried == s_count;

        // Whatever is read can be written in both forms, and read again.
        public void Check(string input, Func<GetResponse> read)
        {
            GetResponse? reply = null;
            long before = GC.GetAllocatedBytesForCurrentThread();
            try
            {
                reply = read();
                ++_read;
                (byte[] bytes, string json) = (reply.ToBytes(), reply.ToJson());
                Same(GetResponse.FromBytes(bytes).ToBytes(), bytes);
                Equal(GetResponse.FromJson(json).ToJson(), json);
            }
            catch (FormatException) when (reply == null)
            {
                // A refusal is as good an outcome as any.
            }
            catch (Exception e)
            {
                throw new CheckFailedException($"{input}: {e}");
            }
            True(GC.GetAllocatedBytesForCurrentThread() - before < 1 << 20, $"{input} is cheap");
            if (++_tried == s_count)
                True(_read > _tried / 20 && _read < _tried, $"{_read} of {_tried} were read");
        }
    }
}
