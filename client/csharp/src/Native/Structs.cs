// The structs of curvecast.h that no public type mirrors.

using System.Runtime.InteropServices;

namespace Curvecast.Native
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawOptions
    {
        public byte* Url, Token, Name;
        public byte** Prefixes;
        public int PrefixCount, Spread;
        public double HistoryMs;
        public ulong Seed;
        public byte* Overlay;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawChange
    {
        public byte* Name;
        public AssetChangeKind Kind;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawUpdate
    {
        public ulong Revision;
        public double EffectMs;
        public byte* Author, Note;
        public RawChange* Changes;
        public byte** Problems;
        public int ChangeCount, ProblemCount, Fresh, Late, Missed, Found;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawClockChange
    {
        public const uint Pause = 1, Resume = 2, Seek = 4, SetRate = 8;

        public byte* Clock;
        public uint What;
        public double SeekMs, Rate;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawStep
    {
        public LinkAction Action;
        public uint Socket;
        public int Size, ForProbes;
        public double WakeMs;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawStamp
    {
        public ulong Revision;
        public double ServerMs, TimeMs;
        public int Settled;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawInstanceOptions
    {
        public const int FromDistance = 1, FromMarker = 2, FromTime = 3;

        public double DelayMs, Rate, Scale;
        public Double4 Rotation, Translation;
        public double Start;
        public int From, Paused;
        public byte* Marker;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawSteering
    {
        public const uint HasRate = 1, HasTime = 2, HasKeep = 4;

        public double Rate, RampMs, TimeMs, KeepMs;
        public uint Given;
        public int RouteSize;
        public byte* Route, Spline;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawDescription
    {
        public byte* Kind;
        public int Dimensions, IsRotation;
        public double From, To;
        public int WaitsToPlay;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawColumns
    {
        public void* Position, Velocity, Direction, Heading, Orientation, Distance, Travelled, Done;
        public int Type, Dimensions, Capacity;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawRows
    {
        public int Count;
        public uint Version;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawEvent
    {
        public double ServerMs, TimeMs;
        public int Target, Reserved;
        public fixed byte Name[Utf8.NameBytes];
        public fixed byte Asset[Utf8.NameBytes];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawEventQuery
    {
        public double FromMs;
        public byte* Prefix;
        public uint* Targets;
        public int TargetCount, IncludeFrom;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawPoseArrays
    {
        public void* Translation, Rotation, Scale, Matrix, Properties;
        public int Type, World, NodeCapacity, PropertyCapacity;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawPose
    {
        public double TimeMs, Fov;
        public int Camera, Done, NodeCount, PropertyCount;
        public ulong Layout;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawNode
    {
        public byte* Name;
        public int Parent, IsCamera;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawProperty
    {
        public byte* Name;
        public int Node, Dimensions;
    }
}
