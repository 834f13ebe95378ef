using System.Globalization;
using System.Text;

namespace Curvecast.Messages
{
    /// <summary>Writes proto3 JSON, with the protos' own field names.</summary>
    internal sealed class JsonWriter : FieldWriter
    {
        private readonly StringBuilder _json = new();

        public override string ToString() => _json.ToString();

        public override void Field(int number, string name, WireType type) => Key(name);

        public override void BeginList(int number, string name, WireType type)
        {
            Key(name);
            _json.Append('[');
        }

        public override void Item(int number, WireType type) => Comma();

        public override void EndList(WireType type) => _json.Append(']');

        public override void BeginMap(string name)
        {
            Key(name);
            _json.Append('{');
        }

        public override void BeginEntry(int number, string key, WireType type) => Key(key);

        public override void EndEntry() { }

        public override void EndMap() => _json.Append('}');

        public override void Text(string value)
        {
            _json.Append('"');
            foreach (char letter in value)
            {
                if (letter is '"' or '\\') _json.Append('\\').Append(letter);
                else if (letter >= ' ') _json.Append(letter);
                else _json.Append("\\u").Append(Hex(letter));
            }
            _json.Append('"');
        }

        public override void Message(ProtoMessage value)
        {
            _json.Append('{');
            value.WriteFields(this);
            value.UnknownJson?.ForEach(field =>
            {
                Key(field.Name);
                Raw(field.Json);
            });
            _json.Append('}');
        }

        public void Raw(string json) => _json.Append(json);

        private void Key(string name)
        {
            Comma();
            Text(name);
            _json.Append(':');
        }

        private void Comma()
        {
            if (_json[_json.Length - 1] is not ('{' or '[')) _json.Append(',');
        }

        private static string Hex(int letter) =>
            letter.ToString("x4", CultureInfo.InvariantCulture);
    }
}
