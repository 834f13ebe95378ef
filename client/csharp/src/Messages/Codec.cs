using System;
using System.Collections.Generic;

namespace Curvecast.Messages
{
    /// <summary>
    /// Reads and writes the fields of one type. No method is both generic and virtual, so an
    /// ahead-of-time compiler such as IL2CPP sees every instantiation.
    /// </summary>
    internal abstract class Codec<T>
    {
        protected Codec(WireType type) => Type = type;

        protected WireType Type { get; }

        /// <summary>Writes a field that has no presence, unless it holds its default.</summary>
        public void WritePlain(FieldWriter writer, int number, string name, T value)
        {
            if (!IsDefault(value)) Write(writer, number, name, value);
        }

        public void Write(FieldWriter writer, int number, string name, T value)
        {
            writer.Field(number, name, Type);
            WriteValue(writer, value);
        }

        public void WriteList(FieldWriter writer, int number, string name, List<T> values)
        {
            if (values.Count == 0) return;
            writer.BeginList(number, name, Type);
            foreach (T value in values)
            {
                writer.Item(number, Type);
                WriteValue(writer, value ?? throw HoldsNull(name));
            }
            writer.EndList(Type);
        }

        public void WriteMap(FieldWriter writer, int number, string name, Dictionary<string, T> map)
        {
            if (map.Count == 0) return;
            writer.BeginMap(name);
            foreach (KeyValuePair<string, T> entry in map)
            {
                writer.BeginEntry(number, entry.Key, Type);
                WriteValue(writer, entry.Value ?? throw HoldsNull(name));
                writer.EndEntry();
            }
            writer.EndMap();
        }

        public T Read(ref FieldReader reader)
        {
            if (reader.Json != null) return ReadJson(reader.Json);
            if (reader.Type != Type) throw WireReader.Bad("has a field of the wrong type");
            return ReadWire(ref reader.Wire);
        }

        public void ReadList(ref FieldReader reader, List<T> values)
        {
            if (reader.Json is { } json)
            {
                for (json.Open('['); json.NextItem();) values.Add(ReadJson(json));
            }
            else if (reader.Type == WireType.Delimited && Type != WireType.Delimited)
            {
                WireReader packed = reader.Wire.ReadDelimited();
                while (!packed.Rest.IsEmpty) values.Add(ReadWire(ref packed));
            }
            else values.Add(Read(ref reader));
        }

        public void ReadMap(ref FieldReader reader, Dictionary<string, T> map)
        {
            if (reader.Json is { } json)
            {
                for (json.Open('{'); json.NextKey();) map[json.Key] = ReadJson(json);
                return;
            }
            if (reader.Type != WireType.Delimited) throw WireReader.Bad("has a bad map");
            var entry = new FieldReader { Wire = reader.Wire.ReadDelimited() };
            (string key, T value) = ("", Default());
            while (!entry.Wire.Rest.IsEmpty)
            {
                int number;
                (number, entry.Type) = entry.Wire.ReadTag();
                if (number == 1) key = Scalars.String.Read(ref entry);
                else if (number == 2) value = Read(ref entry);
                else entry.Wire.Skip(entry.Type);
            }
            map[key] = value;
        }

        protected abstract T Default();
        protected abstract bool IsDefault(T value);
        protected abstract void WriteValue(FieldWriter writer, T value);
        protected abstract T ReadWire(ref WireReader reader);
        protected abstract T ReadJson(JsonReader reader);

        private static ArgumentException HoldsNull(string name) => new(name + ": holds a null");
    }
}
