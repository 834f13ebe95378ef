using System;
using System.Text;

namespace Curvecast.Native
{
    /// <summary>Text as the runtime has it: UTF-8, ended by a zero byte.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>CURVECAST_NAME_BYTES.</summary>
        public const int NameBytes = 256;

        /// <summary>Throws for half a surrogate pair, where others would replace it.</summary>
        public static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

        /// <summary>Uses `room` if it fits. Null gives an empty span, which pins as NULL.</summary>
        public static Span<byte> Encode(string? text, string argument, Span<byte> room = default)
        {
            if (text == null) return default;
            if (text.Contains('\0'))
                throw new ArgumentException("Must not hold a zero character.", argument);
            int size = Strict.GetByteCount(text) + 1;
            room = size <= room.Length ? room.Slice(0, size) : new byte[size];
            room[Strict.GetBytes(text, room)] = 0;
            return room;
        }

        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int size = 0;
            while (text != null && text[size] != 0) ++size;
            return new ReadOnlySpan<byte>(text, size);
        }

        public static string Decode(byte* text) => Encoding.UTF8.GetString(Bytes(text));
    }
}
