using System;

namespace Curvecast.Messages
{
    /// <summary>False if the text is no such number.</summary>
    internal delegate bool Parser<T>(ReadOnlySpan<char> text, out T value);

    /// <summary>For a number, a bool or an enum: 64 bits or fewer, and one word of JSON.</summary>
    internal sealed class NumberCodec<T> : Codec<T>
    {
        private readonly string _what;
        private readonly Func<T, ulong> _toBits;
        private readonly Func<ulong, T> _fromBits;
        private readonly Func<T, string> _toJson;
        private readonly Parser<T> _parse;

        public NumberCodec(string what, WireType type, Func<T, ulong> toBits,
            Func<ulong, T> fromBits, Func<T, string> toJson, Parser<T> parse) : base(type)
        {
            (_what, _toBits, _fromBits, _toJson, _parse) = (what, toBits, fromBits, toJson, parse);
        }

        protected override T Default() => _fromBits(0);

        // By its bits, so that -0 is written.
        protected override bool IsDefault(T value) => _toBits(value) == 0;

        protected override void WriteValue(FieldWriter writer, T value)
        {
            if (writer is WireWriter wire) wire.Bits(Type, _toBits(value));
            else ((JsonWriter)writer).Raw(_toJson(value));
        }

        protected override T ReadWire(ref WireReader reader) => _fromBits(reader.ReadBits(Type));

        protected override T ReadJson(JsonReader reader)
        {
            ReadOnlySpan<char> word = reader.ReadWord();
            if (_parse(word, out T value)) return value;
            throw reader.Bad($"must be {_what}, got {word.ToString()}");
        }
    }
}
