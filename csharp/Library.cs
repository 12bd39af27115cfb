#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using static Wayfield.wayfield_status;
using static Wayfield.wayfield_type;

namespace Wayfield
{
    /// <summary>A size, a place, a layer, a rule or an option that wayfield refuses.</summary>
    public sealed class WayfieldException : Exception
    {
        internal WayfieldException(string message) : base(message) { }
    }

    /// <summary>The native library.</summary>
    public static unsafe class Library
    {
        /// <summary>Its version, such as "0.1.0".</summary>
        public static string Version => Marshal.PtrToStringUTF8((IntPtr)Native.wayfield_version());

        /// <summary>Why this thread's last query found no route or no plan, or why the one that it last read is empty.</summary>
        public static string LastError => Marshal.PtrToStringUTF8((IntPtr)Native.wayfield_last_error());

        /// <summary>The bytes of stack that hold a name or a value. A longer one goes on the heap.</summary>
        internal const int TextBytes = 128;

        internal static void Check(wayfield_status status)
        {
            if (status == WAYFIELD_OK) return;
            throw status switch
            {
                WAYFIELD_OUT_OF_MEMORY => new OutOfMemoryException(LastError),
                WAYFIELD_TIMED_OUT => new TimeoutException(LastError),
                WAYFIELD_CANCELLED => new OperationCanceledException(LastError),
                WAYFIELD_OUT_OF_DATE => new InvalidOperationException(LastError),
                _ => (Exception)new WayfieldException(LastError),
            };
        }

        internal static bool IsFound(wayfield_status status)
        {
            if (status != WAYFIELD_NO_ROUTE) Check(status);
            return status == WAYFIELD_OK;
        }

        /// <summary>The text in UTF-8, with a zero at its end.</summary>
        internal static Span<byte> Utf8(string text, Span<byte> buffer)
        {
            if (text is null) throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("a name or a value holds a zero character");
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (most > buffer.Length) buffer = new byte[most];
            buffer[Encoding.UTF8.GetBytes(text, buffer)] = 0;
            return buffer;
        }

        internal static nuint Size(int count) =>
            count >= 0 ? (nuint)count : throw new ArgumentOutOfRangeException(nameof(count), count, "it is negative");

        internal static int TypeOf<T>() => (int)(
            typeof(T) == typeof(bool) ? WAYFIELD_BOOL :
            typeof(T) == typeof(byte) ? WAYFIELD_U8 :
            typeof(T) == typeof(sbyte) ? WAYFIELD_I8 :
            typeof(T) == typeof(ushort) ? WAYFIELD_U16 :
            typeof(T) == typeof(short) ? WAYFIELD_I16 :
            typeof(T) == typeof(uint) ? WAYFIELD_U32 :
            typeof(T) == typeof(int) ? WAYFIELD_I32 :
            typeof(T) == typeof(ulong) ? WAYFIELD_U64 :
            typeof(T) == typeof(long) ? WAYFIELD_I64 :
            typeof(T) == typeof(float) ? WAYFIELD_F32 :
            typeof(T) == typeof(double) ? WAYFIELD_F64 :
            throw new ArgumentException($"values must be numbers or bool, not {typeof(T).Name}"));
    }
}
