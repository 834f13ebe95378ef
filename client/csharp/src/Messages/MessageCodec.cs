using System;

namespace Curvecast.Messages
{
    /// <summary>For one type of message.</summary>
    internal sealed class MessageCodec<T> : Codec<T> where T : ProtoMessage
    {
        // `new T()` would go through reflection.
        private readonly Func<T> _create;

        public MessageCodec(Func<T> create) : base(WireType.Delimited) => _create = create;

        public T FromBytes(ReadOnlySpan<byte> bytes) => ReadInto(_create(), new(bytes));

        public T FromJson(string json)
        {
            var reader = new JsonReader(json ?? throw new ArgumentNullException(nameof(json)));
            T message = ReadJson(reader);
            reader.End();
            return message;
        }

        /// <summary>In binary form, a message field that comes twice is merged.</summary>
        public T Merge(ref FieldReader reader, T? earlier) =>
            earlier != null && reader.Json == null && reader.Type == Type
                ? ReadInto(earlier, reader.Wire.ReadDelimited())
                : Read(ref reader);

        protected override T Default() => _create();

        protected override bool IsDefault(T value) => false;

        protected override void WriteValue(FieldWriter writer, T value) => writer.Message(value);

        protected override T ReadWire(ref WireReader reader) =>
            ReadInto(_create(), reader.ReadDelimited());

        protected override T ReadJson(JsonReader reader)
        {
            T message = _create();
            var fields = new FieldReader { Json = reader };
            for (reader.Open('{'); reader.NextKey();)
            {
                string name = reader.Key;
                if (reader.TakeNull() || message.ReadField(message.NumberOf(name), ref fields))
                    continue;
                (message.UnknownJson ??= new()).Add((name, reader.ReadRaw()));
            }
            return message;
        }

        private static T ReadInto(T message, WireReader wire)
        {
            var fields = new FieldReader { Wire = wire };
            while (!fields.Wire.Rest.IsEmpty)
            {
                ReadOnlySpan<byte> start = fields.Wire.Rest;
                int number;
                (number, fields.Type) = fields.Wire.ReadTag();
                if (message.ReadField(number, ref fields)) continue;
                fields.Wire.Skip(fields.Type);
                int size = start.Length - fields.Wire.Rest.Length;
                (message.UnknownBytes ??= new()).Add(start.Slice(0, size).ToArray());
            }
            return message;
        }
    }
}
