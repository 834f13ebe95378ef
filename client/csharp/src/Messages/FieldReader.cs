namespace Curvecast.Messages
{
    /// <summary>Where a field's value comes from: JSON if that is set, or else bytes.</summary>
    internal ref struct FieldReader
    {
        public JsonReader? Json;
        public WireReader Wire;
        /// <summary>The layout that the field's tag gave.</summary>
        public WireType Type;
    }
}
