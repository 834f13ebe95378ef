using System;
using System.Globalization;

namespace Curvecast.Messages
{
    /// <summary>The codecs of Protobuf's own types, and of enums.</summary>
    internal static class Scalars
    {
        private const NumberStyles Whole = NumberStyles.AllowLeadingSign;
        private static readonly CultureInfo s_plain = CultureInfo.InvariantCulture;

        public static readonly StringCodec String = new();

        public static readonly NumberCodec<bool> Bool = new("true or false", WireType.Varint,
            value => value ? 1u : 0, bits => bits != 0, value => value ? "true" : "false",
            bool.TryParse);

        public static readonly NumberCodec<double> Double = new("a number", WireType.Fixed64,
            value => (ulong)BitConverter.DoubleToInt64Bits(value),
            bits => BitConverter.Int64BitsToDouble((long)bits), RealToJson, ParseDouble);

        public static readonly NumberCodec<float> Float = new("a number", WireType.Fixed32,
            value => (uint)BitConverter.SingleToInt32Bits(value),
            bits => BitConverter.Int32BitsToSingle((int)bits), value => RealToJson(value),
            ParseFloat);

        public static readonly NumberCodec<int> Int32 =
            Signed32(WireType.Varint, value => (ulong)value, bits => (int)bits);
        public static readonly NumberCodec<int> SInt32 =
            Signed32(WireType.Varint, value => ZigZag(value), bits => (int)UnZigZag((uint)bits));
        public static readonly NumberCodec<int> SFixed32 =
            Signed32(WireType.Fixed32, value => (uint)value, bits => (int)bits);
        public static readonly NumberCodec<uint> UInt32 = Unsigned32(WireType.Varint);
        public static readonly NumberCodec<uint> Fixed32 = Unsigned32(WireType.Fixed32);

        public static readonly NumberCodec<long> Int64 =
            Signed64(WireType.Varint, value => (ulong)value, bits => (long)bits);
        public static readonly NumberCodec<long> SInt64 =
            Signed64(WireType.Varint, ZigZag, UnZigZag);
        public static readonly NumberCodec<long> SFixed64 =
            Signed64(WireType.Fixed64, value => (ulong)value, bits => (long)bits);
        public static readonly NumberCodec<ulong> UInt64 = Unsigned64(WireType.Varint);
        public static readonly NumberCodec<ulong> Fixed64 = Unsigned64(WireType.Fixed64);

        /// <summary>In JSON a value is its name, in any case, or its number.</summary>
        public static NumberCodec<T> Enum<T>(Func<T, int> toNumber, Func<int, T> fromNumber,
            string[] names, int[] numbers)
        {
            string ToJson(T value)
            {
                int index = Array.IndexOf(numbers, toNumber(value));
                return index >= 0 ? Quoted(names[index]) : toNumber(value).ToString(s_plain);
            }

            bool Parse(ReadOnlySpan<char> text, out T value)
            {
                bool known = int.TryParse(text, Whole, s_plain, out int number);
                for (int i = 0; i < names.Length && !known; ++i)
                {
                    known = text.Equals(names[i], StringComparison.OrdinalIgnoreCase);
                    number = numbers[i];
                }
                value = fromNumber(number);
                return known;
            }

            return new("one of " + string.Join(", ", names), WireType.Varint,
                value => (ulong)toNumber(value), bits => fromNumber((int)bits), ToJson, Parse);
        }

        private static NumberCodec<int> Signed32(
            WireType type, Func<int, ulong> toBits, Func<ulong, int> fromBits) =>
            new("a 32-bit integer", type, toBits, fromBits, value => value.ToString(s_plain),
                (ReadOnlySpan<char> text, out int value) =>
                    int.TryParse(text, Whole, s_plain, out value));

        private static NumberCodec<uint> Unsigned32(WireType type) =>
            new("a 32-bit integer from 0", type, value => value, bits => (uint)bits,
                value => value.ToString(s_plain),
                (ReadOnlySpan<char> text, out uint value) =>
                    uint.TryParse(text, Whole, s_plain, out value));

        private static NumberCodec<long> Signed64(
            WireType type, Func<long, ulong> toBits, Func<ulong, long> fromBits) =>
            new("a 64-bit integer", type, toBits, fromBits,
                value => Quoted(value.ToString(s_plain)),
                (ReadOnlySpan<char> text, out long value) =>
                    long.TryParse(text, Whole, s_plain, out value));

        private static NumberCodec<ulong> Unsigned64(WireType type) =>
            new("a 64-bit integer from 0", type, value => value, bits => bits,
                value => Quoted(value.ToString(s_plain)),
                (ReadOnlySpan<char> text, out ulong value) =>
                    ulong.TryParse(text, Whole, s_plain, out value));

        private static ulong ZigZag(long value) => (ulong)(value << 1 ^ value >> 63);

        private static long UnZigZag(ulong bits) => (long)(bits >> 1) ^ -(long)(bits & 1);

        private static string Quoted(string word) => "\"" + word + "\"";

        // Runtimes before .NET Core 3 drop the sign of -0, and their "R" may lose the last bit.
        private static string RealToJson(double value)
        {
            if (value == 0) return double.IsNegative(value) ? "-0.0" : "0";
            string text = value.ToString("R", s_plain);
            if (!double.IsFinite(value)) return Quoted(text);
            bool exact = ParseDouble(text, out double read) && read == value;
            return exact ? text : value.ToString("G17", s_plain);
        }

        private static bool ParseDouble(ReadOnlySpan<char> text, out double value)
        {
            if (!double.TryParse(text, NumberStyles.Float, s_plain, out value)) return false;
            if (value == 0 && text[0] == '-') value = BitConverter.Int64BitsToDouble(long.MinValue);
            return true;
        }

        private static bool ParseFloat(ReadOnlySpan<char> text, out float value)
        {
            if (!float.TryParse(text, NumberStyles.Float, s_plain, out value)) return false;
            if (value == 0 && text[0] == '-') value = BitConverter.Int32BitsToSingle(int.MinValue);
            return true;
        }
    }
}
