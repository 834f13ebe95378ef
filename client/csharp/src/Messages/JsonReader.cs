using System;
using System.Globalization;
using System.Text;

namespace Curvecast.Messages
{
    /// <summary>Reads JSON, a value at a time. Bad text throws a FormatException.</summary>
    internal sealed class JsonReader
    {
        private const int MostDepth = 100;
        // Such text has no UTF-8, so its message could not be written.
        private const string HalfAPair = "has half of a surrogate pair";
        private readonly string _json;
        private int _at;
        private int _depth;
        private bool _justOpened;

        public JsonReader(string json) => _json = json;

        /// <summary>The last key that was read, for errors.</summary>
        public string Key { get; private set; } = "";

        /// <summary>Takes the bracket that opens an object or an array.</summary>
        public void Open(char bracket)
        {
            Expect(bracket);
            if (++_depth > MostDepth) throw Bad("is nested too deeply");
            _justOpened = true;
        }

        /// <summary>Moves to an object's next value, or takes its closing bracket.</summary>
        public bool NextKey()
        {
            if (!Next('}')) return false;
            Key = ReadString();
            Expect(':');
            return true;
        }

        /// <summary>Moves to an array's next value, or takes its closing bracket.</summary>
        public bool NextItem() => Next(']');

        public bool TakeNull()
        {
            if (Peek() != 'n') return false;
            return ReadWord().SequenceEqual("null".AsSpan()) ? true : throw Bad("is no value");
        }

        /// <summary>A number or a word, with or without quotes.</summary>
        public ReadOnlySpan<char> ReadWord()
        {
            if (Peek() == '"') return ReadString();
            int start = _at;
            while (_at < _json.Length && IsOfWord(_json[_at])) ++_at;
            return _at > start ? _json.AsSpan(start, _at - start) : throw Bad("must be a value");
        }

        public string ReadString()
        {
            Expect('"');
            var text = new StringBuilder();
            bool inPair = false;
            for (char letter; (letter = Take()) != '"'; inPair = char.IsHighSurrogate(letter))
            {
                if (letter == '\\') letter = ReadEscape();
                if (char.IsLowSurrogate(letter) != inPair) throw Bad(HalfAPair);
                text.Append(letter);
            }
            return inPair ? throw Bad(HalfAPair) : text.ToString();
        }

        /// <summary>Any value, as it is written.</summary>
        public string ReadRaw()
        {
            int start = _at;
            Skip();
            return _json.Substring(start, _at - start);
        }

        public void End()
        {
            Peek();
            if (_at < _json.Length) throw Bad("has more after its end");
        }

        public FormatException Bad(string fault) =>
            new($"{(Key.Length > 0 ? Key : "JSON")}: {fault}, at character {_at}.");

        private void Skip()
        {
            char first = Peek();
            if (first is '{' or '[')
            {
                Open(first);
                while (first == '{' ? NextKey() : NextItem()) Skip();
            }
            else ReadWord();
        }

        private bool Next(char closing)
        {
            bool isFirst = _justOpened;
            _justOpened = false;
            if (Peek() == closing)
            {
                ++_at;
                --_depth;
                return false;
            }
            if (!isFirst) Expect(',');
            return true;
        }

        private char ReadEscape()
        {
            char letter = Take();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            if (letter != 'u' || _json.Length - _at < 4 ||
                !ushort.TryParse(_json.AsSpan(_at, 4), NumberStyles.AllowHexSpecifier,
                    CultureInfo.InvariantCulture, out ushort code))
            {
                throw Bad("has a bad escape");
            }
            _at += 4;
            return (char)code;
        }

        private void Expect(char letter)
        {
            if (Peek() != letter) throw Bad($"expected {letter}");
            ++_at;
        }

        private char Peek()
        {
            while (_at < _json.Length && _json[_at] is ' ' or '\t' or '\r' or '\n') ++_at;
            return _at < _json.Length ? _json[_at] : '\0';
        }

        private char Take() => _at < _json.Length ? _json[_at++] : throw Bad("is cut short");

        private static bool IsOfWord(char letter) =>
            char.IsLetterOrDigit(letter) || letter is '-' or '+' or '.';
    }
}
