using System.Collections.Generic;

namespace Curvecast.Messages
{
    /// <summary>
    /// A message of the API, in the namespace Curvecast.V1. Each type has a static FromBytes and
    /// FromJson, which throw a FormatException for bad input. A field that this version does not
    /// know is kept, and written again in the form that it came in.
    /// </summary>
    public abstract class ProtoMessage
    {
        internal ProtoMessage() { }

        internal List<byte[]>? UnknownBytes { get; set; }
        internal List<(string Name, string Json)>? UnknownJson { get; set; }

        /// <summary>The revision in a reply's stamp, or 0.</summary>
        internal virtual ulong StampedRevision => 0;

        /// <summary>Protobuf's binary form.</summary>
        public byte[] ToBytes()
        {
            var writer = new WireWriter();
            writer.Fields(this);
            return writer.ToArray();
        }

        /// <summary>Proto3 JSON, in which doubles keep their bits.</summary>
        public string ToJson()
        {
            var writer = new JsonWriter();
            writer.Message(this);
            return writer.ToString();
        }

        /// <summary>The same as <see cref="ToJson"/>.</summary>
        public override string ToString() => ToJson();

        internal abstract void WriteFields(FieldWriter writer);

        /// <summary>False, with nothing read, if it has no such field.</summary>
        internal abstract bool ReadField(int number, ref FieldReader reader);

        /// <summary>0 if it has no such field.</summary>
        internal abstract int NumberOf(string name);
    }
}
