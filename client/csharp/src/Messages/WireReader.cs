using System;
using System.Buffers.Binary;
using System.Text;

namespace Curvecast.Messages
{
    /// <summary>How a field is laid out in Protobuf's binary form.</summary>
    internal enum WireType
    {
        Varint = 0,
        Fixed64 = 1,
        Delimited = 2,
        Fixed32 = 5,
    }

    /// <summary>Reads Protobuf's binary form. Bad bytes throw a FormatException.</summary>
    internal ref struct WireReader
    {
        private const int MostDepth = 100;
        private static readonly UTF8Encoding s_utf8 = new(false, throwOnInvalidBytes: true);
        private readonly int _depth;

        public WireReader(ReadOnlySpan<byte> bytes, int depth = 0)
        {
            Rest = bytes;
            _depth = depth <= MostDepth ? depth : throw Bad("is nested too deeply");
        }

        public ReadOnlySpan<byte> Rest { get; private set; }

        public (int Number, WireType Type) ReadTag()
        {
            ulong tag = ReadVarint();
            if (tag < 8 || tag > uint.MaxValue) throw Bad("has a bad field number");
            return ((int)(tag >> 3), (WireType)(tag & 7));
        }

        public ulong ReadVarint()
        {
            ulong value = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                byte next = Take(1)[0];
                value |= (ulong)(next & 0x7f) << shift;
                if (next < 0x80) return value;
            }
            throw Bad("has a number of more than ten bytes");
        }

        /// <summary>The bits of a number of any layout.</summary>
        public ulong ReadBits(WireType type) => type switch
        {
            WireType.Varint => ReadVarint(),
            WireType.Fixed64 => BinaryPrimitives.ReadUInt64LittleEndian(Take(8)),
            WireType.Fixed32 => BinaryPrimitives.ReadUInt32LittleEndian(Take(4)),
            _ => throw Bad("has a field of an unknown layout"),
        };

        public WireReader ReadDelimited() => new(Take(ReadVarint()), _depth + 1);

        public string ReadString()
        {
            try
            {
                return s_utf8.GetString(Take(ReadVarint()));
            }
            catch (DecoderFallbackException)
            {
                throw Bad("has text that is not UTF-8");
            }
        }

        public void Skip(WireType type)
        {
            if (type == WireType.Delimited) Take(ReadVarint());
            else ReadBits(type);
        }

        public static FormatException Bad(string fault) => new("The message " + fault + ".");

        private ReadOnlySpan<byte> Take(ulong size)
        {
            if (size > (ulong)Rest.Length) throw Bad("is cut short");
            ReadOnlySpan<byte> taken = Rest.Slice(0, (int)size);
            Rest = Rest.Slice((int)size);
            return taken;
        }
    }
}
