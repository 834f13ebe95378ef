using System;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>What a replica follows, and where.</summary>
    public sealed class ReplicaOptions : ServerOptions
    {
        /// <summary>
        /// The folders or assets to follow, with whatever they refer to. None means everything. To
        /// play by a clock that no asset names, such as a match's own, add it here.
        /// </summary>
        public List<string> Prefixes { get; } = new();

        /// <summary>What `curvecast status` calls this replica.</summary>
        public string Name { get; set; } = "";

        /// <summary>How far back a view may be. Less than 250 means 250.</summary>
        public double HistoryMs { get; set; } = 2000;

        /// <summary>A designer's overlay, whose assets replace the shared ones.</summary>
        public string Overlay { get; set; } = "";

        internal unsafe NativeObject OpenLink(bool spread, bool withToken = true)
        {
            NativeRuntime.Load();
            // All the text goes in one array, so that one pin holds it.
            var text = new List<byte>();
            int Add(string? value, string argument)
            {
                int start = text.Count;
                text.AddRange(Utf8.Encode(value ?? "", argument).ToArray());
                return start;
            }

            if (Prefixes.Contains(null!)) throw new ArgumentException("Prefixes: holds a null");
            int url = Add(Url, nameof(Url));
            int token = Add(withToken ? Token : null, nameof(Token));
            int name = Add(Name, nameof(Name));
            int overlay = Add(Overlay, nameof(Overlay));
            List<int> starts = Prefixes.ConvertAll(prefix => Add(prefix, nameof(Prefixes)));
            fixed (byte* bytes = text.ToArray())
            fixed (IntPtr* prefixes = new IntPtr[starts.Count])
            {
                for (int i = 0; i < starts.Count; ++i) prefixes[i] = (IntPtr)(bytes + starts[i]);
                var options = new RawOptions
                {
                    Url = bytes + url,
                    Token = bytes + token,
                    Name = bytes + name,
                    Overlay = bytes + overlay,
                    Prefixes = (byte**)prefixes,
                    PrefixCount = starts.Count,
                    Spread = spread ? 1 : 0,
                    // The runtime would take 0 for its default.
                    HistoryMs = HistoryMs == 0 ? 1 : HistoryMs,
                };
                uint id;
                Status.Check(Calls.curvecast_open_link(&options, &id));
                return new NativeObject(id, nameof(Replica));
            }
        }
    }
}
