using Curvecast.Native;

namespace Curvecast
{
    /// <summary>A thing that a sequence moves.</summary>
    public readonly struct PoseNode
    {
        internal unsafe PoseNode(in RawNode raw) =>
            (Name, Parent, IsCamera) = (Utf8.Decode(raw.Name), raw.Parent, raw.IsCamera != 0);

        /// <summary>Empty means the thing that plays the sequence.</summary>
        public string Name { get; }

        /// <summary>A row, which may come after its own, or -1 at the top.</summary>
        public int Parent { get; }

        /// <summary>Whether a cut can make it the live camera.</summary>
        public bool IsCamera { get; }
    }
}
