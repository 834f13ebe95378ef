using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Curvecast.Tests;

/// <summary>The package beside bare P/Invoke calls of the same library, in one run.</summary>
internal static unsafe class BareCalls
{
    [DllImport("curvecast")]
    public static extern int curvecast_open_pack(byte* bytes, int size, double ms, uint* replica);
    [DllImport("curvecast")]
    public static extern int curvecast_create_view(uint* view);
    [DllImport("curvecast")]
    public static extern int curvecast_create_target(byte* name, uint* target);
    [DllImport("curvecast")]
    public static extern int curvecast_set_view(uint view, uint of, double ms,
        byte* clock, uint pin);
    [DllImport("curvecast")]
    public static extern int curvecast_get_motion(uint view, uint target, MoverState* motion);
    [DllImport("curvecast")]
    public static extern int curvecast_get_value_at(uint view, uint of, double at,
        double* to, int n);
    [DllImport("curvecast")]
    public static extern int curvecast_sample_at(uint view, uint of, double* at, int n, long* into);
}

internal static class Bench
{
    private const int Rows = 1000;

    public static async Task Run()
    {
        using Server server = await Server.Start();
        Compare(await server.Export());

        using Replica live = await server.Connect();
        await Task.Delay(3000);
        long before = GC.GetTotalAllocatedBytes(precise: true);
        Thread.Sleep(5000);
        long bytes = GC.GetTotalAllocatedBytes(precise: true) - before;
        Console.WriteLine($"An idle replica's own threads allocate {bytes / 5} bytes a second");
    }

    private static unsafe void Compare(byte[] pack)
    {
        uint* ids = stackalloc uint[5];
        fixed (byte* bytes = pack, mover = "coaster/front_car\0"u8, spline = "coaster/rails\0"u8)
        {
            Equal(BareCalls.curvecast_open_pack(bytes, pack.Length, 0, ids) +
                BareCalls.curvecast_create_view(ids + 1) +
                BareCalls.curvecast_create_view(ids + 2) +
                BareCalls.curvecast_create_target(mover, ids + 3) +
                BareCalls.curvecast_create_target(spline, ids + 4), 0);
        }
        using Replica replica = Replica.OpenPack(pack);
        double ms = replica.NowMs + 7000;
        using View view = replica.At(ms);
        using Handle car = new("coaster/front_car"), rails = new("coaster/rails");
        Equal(BareCalls.curvecast_set_view(ids[1], ids[0], ms, null, 0), 0);
        double* at = stackalloc double[Rows], to = stackalloc double[3 * Rows];
        for (int i = 0; i < Rows; ++i) at[i] = i * 7919 % Rows * view.Describe(rails).To / Rows;
        // A curvecast_columns with only positions, of doubles in three dimensions.
        long* columns = stackalloc long[] { (long)to, 0, 0, 0, 0, 0, 0, 0, 3L << 32, Rows };

        int BareMove(int i) => BareCalls.curvecast_get_motion(ids[1], ids[3], (MoverState*)to);
        int BarePoint(int i) => BareCalls.curvecast_get_value_at(ids[1], ids[4], at[i], to, 3);
        Row("At and Dispose", i => replica.At(ms + i).Dispose(),
            i => BareCalls.curvecast_set_view(ids[2], ids[0], ms + i, null, 0));
        Row("Move, by handle", i => view.Move(car), BareMove);
        Row("Move, by name", i => view.Move("coaster/front_car"), BareMove);
        Row("ValueAt", i => view.ValueAt(rails, at[i]), BarePoint);
        Row("ValueAt, into a span", i => view.ValueAt(rails, at[i], new(to, 3)), BarePoint);
        Row($"SampleAt, {Rows} points", i => view.SampleAt(
                rails, new(at, Rows), new Columns<double>(3) { Position = new(to, 3 * Rows) }),
            i => BareCalls.curvecast_sample_at(ids[1], ids[4], at, Rows, columns), calls: 10);
    }

    private static void Row(string what, Action<int> package, Func<int, int> bare, int calls = Rows)
    {
        Equal(bare(0), 0);
        (double packageNs, double bareNs) = (double.MaxValue, double.MaxValue);
        for (var all = Stopwatch.StartNew(); all.Elapsed.TotalSeconds < 2;)
        {
            long start = Stopwatch.GetTimestamp();
            for (int i = 0; i < calls; ++i) package(i);
            long middle = Stopwatch.GetTimestamp();
            for (int i = 0; i < calls; ++i) bare(i);
            double scale = 1e9 / Stopwatch.Frequency / calls;
            bareNs = Math.Min(bareNs, (Stopwatch.GetTimestamp() - middle) * scale);
            packageNs = Math.Min(packageNs, (middle - start) * scale);
        }
        Console.WriteLine(
            $"{what,-24}{packageNs,8:F0} ns, bare {bareNs,6:F0} ns: {packageNs / bareNs:F2} times");
    }
}
