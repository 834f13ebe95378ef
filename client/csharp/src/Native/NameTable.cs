using System;
using System.Collections.Generic;
using System.Text;

namespace Curvecast.Native
{
    /// <summary>Gives the same string for the same bytes, so that a name allocates once.</summary>
    internal sealed class NameTable
    {
        private const int MostNames = 65536;
        private readonly Dictionary<int, (byte[] Bytes, string Text)> _byHash = new();

        public unsafe string Find(byte* name)
        {
            ReadOnlySpan<byte> bytes = Utf8.Bytes(name);
            var hash = new HashCode();
            foreach (byte next in bytes) hash.Add(next);
            // A name whose hash is taken goes under the next free number.
            int key = hash.ToHashCode();
            for (; _byHash.TryGetValue(key, out var known); key = unchecked(key + 1))
            {
                if (bytes.SequenceEqual(known.Bytes)) return known.Text;
            }
            if (_byHash.Count == MostNames) _byHash.Clear();
            string text = Encoding.UTF8.GetString(bytes);
            _byHash[key] = (bytes.ToArray(), text);
            return text;
        }
    }
}
