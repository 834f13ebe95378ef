using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast.Messages
{
    /// <summary>Writes Protobuf's binary form.</summary>
    internal sealed class WireWriter : FieldWriter
    {
        // Where each open field's length goes. One byte is kept for it, which mostly suffices.
        private readonly Stack<int> _open = new();
        private byte[] _bytes = new byte[256];
        private int _size;

        public byte[] ToArray() => _bytes.AsSpan(0, _size).ToArray();

        public override void Field(int number, string name, WireType type) => Tag(number, type);

        public override void BeginList(int number, string name, WireType type)
        {
            if (type == WireType.Delimited) return;
            Tag(number, WireType.Delimited);
            Open();
        }

        public override void Item(int number, WireType type)
        {
            if (type == WireType.Delimited) Tag(number, type);
        }

        public override void EndList(WireType type)
        {
            if (type != WireType.Delimited) Close();
        }

        public override void BeginMap(string name) { }

        public override void BeginEntry(int number, string key, WireType type)
        {
            Tag(number, WireType.Delimited);
            Open();
            Tag(1, WireType.Delimited);
            Text(key);
            Tag(2, type);
        }

        public override void EndEntry() => Close();

        public override void EndMap() { }

        public override void Text(string value)
        {
            int size = Utf8.Strict.GetByteCount(value);
            Varint((ulong)size);
            Utf8.Strict.GetBytes(value, Append(size));
        }

        public override void Message(ProtoMessage value)
        {
            Open();
            Fields(value);
            Close();
        }

        public void Fields(ProtoMessage value)
        {
            value.WriteFields(this);
            value.UnknownBytes?.ForEach(field => field.CopyTo(Append(field.Length)));
        }

        public void Bits(WireType type, ulong bits)
        {
            if (type == WireType.Varint) Varint(bits);
            else if (type == WireType.Fixed64)
                BinaryPrimitives.WriteUInt64LittleEndian(Append(8), bits);
            else BinaryPrimitives.WriteUInt32LittleEndian(Append(4), (uint)bits);
        }

        private void Tag(int number, WireType type) => Varint((ulong)number << 3 | (uint)type);

        private void Varint(ulong value) => PutVarint(value, Append(VarintSize(value)));

        private void Open()
        {
            _open.Push(_size);
            Append(1);
        }

        private void Close()
        {
            int start = _open.Pop();
            int length = _size - start - 1;
            int width = VarintSize((ulong)length);
            Append(width - 1);
            if (width > 1) Array.Copy(_bytes, start + 1, _bytes, start + width, length);
            PutVarint((ulong)length, _bytes.AsSpan(start, width));
        }

        private Span<byte> Append(int size)
        {
            if (size > _bytes.Length - _size)
                Array.Resize(ref _bytes, Math.Max(checked(_size + size), 2 * _bytes.Length));
            _size += size;
            return _bytes.AsSpan(_size - size, size);
        }

        private static int VarintSize(ulong value) => value < 0x80 ? 1 : 1 + VarintSize(value >> 7);

        private static void PutVarint(ulong value, Span<byte> room)
        {
            for (int i = 0; i < room.Length; ++i, value >>= 7)
                room[i] = (byte)(value < 0x80 ? value : value | 0x80);
        }
    }
}
