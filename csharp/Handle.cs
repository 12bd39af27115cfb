#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Wayfield
{
    /// <summary>
    /// Owns native memory. Dispose frees it at once, or when the calls that use it have ended.
    /// Threads may share it.
    /// </summary>
    public abstract unsafe class Handle : SafeHandle
    {
        private protected Handle(void* pointer) : base(IntPtr.Zero, true) => SetHandle((IntPtr)pointer);

        /// <inheritdoc/>
        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        private protected abstract void Free(void* pointer);

        /// <inheritdoc/>
        protected sealed override bool ReleaseHandle()
        {
            Free((void*)handle);
            return true;
        }

        /// <summary>A function that lists values. Its lambda must capture nothing, or each call would allocate.</summary>
        private protected delegate wayfield_status Lister<T>(void* self, nuint argument, T* values, nuint capacity, nuint* count)
            where T : unmanaged;

        /// <summary>The list, at the start of the buffer if it fits, or else in a new array. With no route it is empty.</summary>
        private protected Span<T> List<T>(Span<T> buffer, Lister<T> lister, nuint argument = 0) where T : unmanaged
        {
            using var self = new Lease<byte>(this);
            while (true)
            {
                nuint count = 0;
                wayfield_status status;
                fixed (T* values = buffer) status = lister(self.Pointer, argument, values, (nuint)buffer.Length, &count);
                if (count <= (nuint)buffer.Length) return Library.IsFound(status) ? buffer.Slice(0, (int)count) : default;
                buffer = new T[count];
            }
        }
    }

    /// <summary>Keeps a handle from being freed during a call. That of null is a null pointer.</summary>
    internal readonly unsafe ref struct Lease<T> where T : unmanaged
    {
        private readonly Handle? owner;
        public readonly T* Pointer;

        public Lease(Handle? handle)
        {
            bool isAdded = false;
            handle?.DangerousAddRef(ref isAdded);
            owner = handle;
            Pointer = handle is null ? null : (T*)handle.DangerousGetHandle();
        }

        public static implicit operator T*(Lease<T> lease) => lease.Pointer;

        public void Dispose() => owner?.DangerousRelease();
    }
}
