using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>What a revision did to an asset.</summary>
    public enum AssetChangeKind
    {
        /// <summary>It was there, and is different.</summary>
        Changed = 0,
        /// <summary>It is new.</summary>
        Added = 1,
        /// <summary>It is gone.</summary>
        Deleted = 2,
        /// <summary>Only its phase, its blend or a clock's reading has changed.</summary>
        StateChanged = 3,
    }

    /// <summary>What one revision did.</summary>
    public sealed class ReplicaUpdate
    {
        internal unsafe ReplicaUpdate(in RawUpdate raw)
        {
            (Revision, EffectMs) = (raw.Revision, raw.EffectMs);
            (Author, Note) = (Utf8.Decode(raw.Author), Utf8.Decode(raw.Note));
            (Fresh, Late, Missed) = (raw.Fresh != 0, raw.Late != 0, raw.Missed);
            var changes = new (string, AssetChangeKind)[raw.ChangeCount];
            for (int i = 0; i < changes.Length; ++i)
                changes[i] = (Utf8.Decode(raw.Changes[i].Name), raw.Changes[i].Kind);
            var problems = new string[raw.ProblemCount];
            for (int i = 0; i < problems.Length; ++i) problems[i] = Utf8.Decode(raw.Problems[i]);
            (Changes, Problems) = (changes, problems);
        }

        /// <summary>Its number.</summary>
        public ulong Revision { get; }

        /// <summary>The server time from which views show it, normally still to come.</summary>
        public double EffectMs { get; }

        /// <summary>Who published it, in their own words.</summary>
        public string Author { get; }

        /// <summary>Why.</summary>
        public string Note { get; }

        /// <summary>In order of name.</summary>
        public IReadOnlyList<(string Name, AssetChangeKind Kind)> Changes { get; }

        /// <summary>Assets that cannot be evaluated, and another evaluator version.</summary>
        public IReadOnlyList<string> Problems { get; }

        /// <summary>Whether the replica started afresh, instead of moving on by one.</summary>
        public bool Fresh { get; }

        /// <summary>Whether it came after its time, so some ticks may have missed it.</summary>
        public bool Late { get; }

        /// <summary>How many updates before it were dropped. About a thousand are kept.</summary>
        public int Missed { get; }
    }
}
