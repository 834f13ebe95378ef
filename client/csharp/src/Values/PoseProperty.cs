using Curvecast.Native;

namespace Curvecast
{
    /// <summary>A property of a sequence that places no node.</summary>
    public readonly struct PoseProperty
    {
        internal unsafe PoseProperty(in RawProperty raw) =>
            (Name, Node, Dimensions) = (Utf8.Decode(raw.Name), raw.Node, raw.Dimensions);

        /// <summary>Such as "opacity".</summary>
        public string Name { get; }

        /// <summary>The row of the node that has it.</summary>
        public int Node { get; }

        /// <summary>How many numbers it has, 1 to 4.</summary>
        public int Dimensions { get; }
    }
}
