namespace Curvecast.Messages
{
    /// <summary>For text.</summary>
    internal sealed class StringCodec : Codec<string>
    {
        public StringCodec() : base(WireType.Delimited) { }

        protected override string Default() => "";

        protected override bool IsDefault(string value) => string.IsNullOrEmpty(value);

        protected override void WriteValue(FieldWriter writer, string value) => writer.Text(value);

        protected override string ReadWire(ref WireReader reader) => reader.ReadString();

        protected override string ReadJson(JsonReader reader) => reader.ReadString();
    }
}
