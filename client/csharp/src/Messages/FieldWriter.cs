namespace Curvecast.Messages
{
    /// <summary>What a message writes its fields to, in binary form or as JSON.</summary>
    internal abstract class FieldWriter
    {
        /// <summary>Starts a field. Its value comes next.</summary>
        public abstract void Field(int number, string name, WireType type);

        /// <summary>
        /// Starts a repeated field. Call Item before each value, and then EndList.
        /// </summary>
        public abstract void BeginList(int number, string name, WireType type);
        public abstract void Item(int number, WireType type);
        public abstract void EndList(WireType type);

        /// <summary>Starts a map. Call BeginEntry and EndEntry round each value.</summary>
        public abstract void BeginMap(string name);
        public abstract void BeginEntry(int number, string key, WireType type);
        public abstract void EndEntry();
        public abstract void EndMap();

        public abstract void Text(string value);
        public abstract void Message(ProtoMessage value);
    }
}
