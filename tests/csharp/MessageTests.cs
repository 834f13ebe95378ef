using System.Globalization;
using Curvecast.Messages;

namespace Curvecast.Tests;

/// <summary>The generated messages, against protoc and JSON that is written out.</summary>
internal static class MessageTests
{
    public static async Task BothFormsAgreeWithProtoc()
    {
        string longText = new('x', 20_000);
        var request = new PublishRequest
        {
            Puts =
            {
                new()
                {
                    Name = "é\"\n😀",
                    Labels = { [""] = "" },
                    FrameTrack =
                        new() { Wrap = WrapMode.PingPong, Frames = { new() { Index = -3 } } },
                },
                new() { Clock = new() },
            },
            LeadMs = 0,
            DryRun = true,
            Note = longText,
            ExpectedRevisions = { ["a"] = ulong.MaxValue },
            BlendMs = -0.0,
        };
        await Agrees(request, bytes => PublishRequest.FromBytes(bytes),
            PublishRequest.FromJson, $$"""
            puts { name: "é\"\n😀" labels { key: "" value: "" }
                   frame_track { wrap: PING_PONG frames { index: -3 } } }
            puts { clock {} } lead_ms: 0 dry_run: true note: "{{longText}}"
            expected_revisions { key: "a" value: 18446744073709551615 } blend_ms: -0.0
            """, $$"""
            {"puts":[{"name":"é\"\u000a😀","labels":{"":""},"frame_track":{"wrap":"PING_PONG",
            "frames":[{"index":-3}]} },{"clock":{} }],"lead_ms":0,"dry_run":true,
            "note":"{{longText}}",
            "expected_revisions":{"a":"18446744073709551615"},"blend_ms":-0.0}
            """);

        var piece = new BakeResponse
        {
            Samples = new() { Value = { 0.1, 5e-324, 1e300, double.NegativeInfinity } },
            FloatSamples = new() { Value = { 0.5f, -0f }, Done = { true, false } },
            Next = { -1, long.MinValue, long.MaxValue },
        };
        await Agrees(piece, bytes => BakeResponse.FromBytes(bytes), BakeResponse.FromJson, """
            samples { value: [0.1, 5e-324, 1e300, -inf] }
            float_samples { value: [0.5, -0.0] done: [true, false] }
            next: [-1, -9223372036854775808, 9223372036854775807]
            """, """
            {"samples":{"value":[0.1,5E-324,1E+300,"-Infinity"]},
            "float_samples":{"value":[0.5,-0.0],
            "done":[true,false]},"next":["-1","-9223372036854775808","9223372036854775807"]}
            """);

        await Agrees(new SyncResponse { Watch = new() { Commit = new() { CommitId = 1ul << 63 } } },
            bytes => SyncResponse.FromBytes(bytes), SyncResponse.FromJson,
            "watch { commit { commit_id: 9223372036854775808 } }",
            """{"watch":{"commit":{"commit_id":"9223372036854775808"}}}""");
    }

    public static void JsonIsReadInEachOfItsSpellings()
    {
        Key key = Key.FromJson("""
            { "timeMs" : "1e3", "value": [ "NaN", -0 ], "interp": "eased", "ease": 3,
              "in_weight": null }
            """);
        Equal((key.TimeMs, key.Interp, key.Ease, key.InWeight),
            (1000.0, KeyInterp.Eased, EaseCurve.QuadInOut, (double?)null));
        True(double.IsNaN(key.Value[0]) && double.IsNegative(key.Value[1]));
        Equal(Marker.FromJson("""{"name": "\ud83d\ude00\t\/"}""").Name, "😀\t/");
    }

    public static void JsonIgnoresThePlayersLanguage()
    {
        var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (comma.NumberFormat.NumberDecimalSeparator, comma.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = comma;
        const string Json = """{"index":-1,"duration_ms":-1.5}""";
        Equal(new Frame { Index = -1, DurationMs = -1.5 }.ToJson(), Json);
        Equal(Frame.FromJson(Json).DurationMs, -1.5);
    }

    public static void AOneofHoldsTheLastFieldThatWasSet()
    {
        var mover = new Mover { Speed = 3, DurationMs = 0, Progress = null };
        Equal(mover.ToJson(), """{"duration_ms":0}""");
    }

    public static void WhatANewerServerAddsSurvivesAnEdit()
    {
        Marker marker = Marker.FromJson("""{"colour":{"rgb":[1,"}",null]},"name":"a"}""");
        marker.Name = "b";
        Equal(marker.ToJson(), """{"name":"b","colour":{"rgb":[1,"}",null]}}""");
        Same<byte>(Marker.FromBytes([0x48, 7, 0x0a, 1, 97]).ToBytes(), [0x0a, 1, 97, 0x48, 7]);
    }

    public static void UnpackedNumbersAndSplitMessagesAreRead()
    {
        Same(BakeResponse.FromBytes([0x38, 1, 0x38, 4]).Next, [-1, 2]);
        Stamp? stamp = GetResponse.FromBytes([0x0a, 2, 0x08, 5, 0x0a, 0]).Stamp;
        Equal(stamp?.Revision, 5ul);
    }

    public static void BadInputIsAFormatException()
    {
        string[] texts = [
            "",
            "[]",
            "{",
            "{} x",
            """{"a":1,}""",
            """{"name":5}""",
            """{"name":"\x"}""",
            """{"name":"\ud83d"}""",
            """{"name":"\ud83dx"}""",
            """{"labels":{"\ude00":""}}""",
            """{"track":{"wrap":"SIDEWAYS"}}""",
            """{"mover":{"repeat":-1}}""",
            """{"spline":{"points":[null]}}""",
            """{"a":""" + new string('[', 100_000)];
        foreach (string text in texts) Throws<FormatException>(() => Asset.FromJson(text));
        byte[][] messages = [
            [0x0a],
            [0x0a, 5, 1],
            [0x0a, 1, 0xff],
            [0x08, 1],
            [0],
            [0x7b],
            [0x0a, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1]];
        foreach (byte[] bytes in messages) Throws<FormatException>(() => Asset.FromBytes(bytes));
        Mentions(Throws<FormatException>(() => Key.FromJson("""{"time_ms":"soon"}""")).Message,
            "time_ms: must be a number, got soon");
        Throws<ArgumentException>(() => new GetRequest { Names = { null! } }.ToJson());
    }

    private static async Task Agrees<T>(T message, Func<byte[], T> fromBytes,
        Func<string, T> fromJson, string text, string json) where T : ProtoMessage
    {
        string[] protos = ["curvecast/v1/service.proto", "curvecast/v1/sync.proto"];
        byte[] bytes = await Programs.Run("protoc",
            ["--proto_path=proto", $"--encode=curvecast.v1.{typeof(T).Name}", .. protos],
            input: text);
        json = json.Replace("\n", "").Replace(" ", "");
        Same(message.ToBytes(), bytes);
        Equal(message.ToJson(), json);
        Equal(fromBytes(bytes).ToJson(), json);
        Same(fromJson(json).ToBytes(), bytes);
    }
}
