using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>How a replica is doing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ReplicaState
    {
        private readonly ulong _revision, _lateRevisions;
        private readonly int _ready, _connected, _refused, _otherEvaluator;

        /// <summary>The newest that views can show.</summary>
        public ulong Revision => _revision;

        /// <summary>How many revisions that changed something here came after their time.</summary>
        public ulong LateRevisions => _lateRevisions;

        /// <summary>Whether it has the catalog and the time. Once it has, that stays so.</summary>
        public bool Ready => _ready != 0;

        /// <summary>
        /// Whether it hears from its server, and has caught up. Never for a pack.
        /// </summary>
        public bool Connected => _connected != 0;

        /// <summary>Whether the server refuses the token or the options. It tries on.</summary>
        public bool Refused => _refused != 0;

        /// <summary>Whether the source has another evaluator version, so bits may differ.</summary>
        public bool OtherEvaluator => _otherEvaluator != 0;
    }
}
