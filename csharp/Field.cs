#nullable enable
using System;
using System.Runtime.InteropServices;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>The distances of a field, in an array that is pinned for as long as the field lives.</summary>
    public abstract unsafe class FieldHandle<T> : Handle where T : unmanaged
    {
        private readonly T[] distances;
        private GCHandle pin;
        private bool isSolved;

        private protected FieldHandle(int cells, void* pointer) : base(pointer) =>
            pin = GCHandle.Alloc(distances = new T[cells], GCHandleType.Pinned);

        /// <summary>
        /// The distance of each cell, row after row. One that is not reached has infinity, or uint.MaxValue.
        /// It is empty until the field is solved, and after solving it has failed.
        /// </summary>
        public ReadOnlySpan<T> Distances => isSolved ? distances : default;

        internal Span<T> Memory => distances;

        internal void NoteSolving(wayfield_status status) => isSolved = status == wayfield_status.WAYFIELD_OK;

        private protected void Unpin()
        {
            if (pin.IsAllocated) pin.Free();
        }
    }

    /// <summary>Holds a field of double, float or uint, which a grid may solve again and again.</summary>
    public sealed unsafe class Field<T> : FieldHandle<T> where T : unmanaged
    {
        /// <summary>An empty field, with room for the cells of a grid.</summary>
        public Field(Grid grid) : base(checked(grid.Rows * grid.Cols), wayfield_field_new()) { }

        private protected override void Free(void* pointer)
        {
            wayfield_field_free((wayfield_field*)pointer);
            Unpin();
        }

        /// <summary>
        /// Brings it up to date with its grid's edits, and returns how many distances changed. Until then it keeps
        /// its old distances, and all else throws <see cref="InvalidOperationException"/>.
        /// </summary>
        public int Update()
        {
            using var self = new Lease<wayfield_field>(this);
            nuint changed;
            Check(wayfield_field_update(self, &changed));
            return (int)changed;
        }

        /// <summary>Writes the code of each cell's step toward its source.</summary>
        public void Direction(Span<byte> codes)
        {
            using var self = new Lease<wayfield_field>(this);
            fixed (byte* first = codes) Check(wayfield_field_direction(self, first, (nuint)codes.Length));
        }

        /// <summary>Writes the index of each cell's nearest source, or -1.</summary>
        public void Nearest(Span<int> sources)
        {
            using var self = new Lease<wayfield_field>(this);
            fixed (int* first = sources) Check(wayfield_field_nearest(self, first, (nuint)sources.Length));
        }

        /// <summary>The next cell toward the source that is none of those to avoid, or the cell itself if it has no step.</summary>
        public Cell Step(Cell cell, ReadOnlySpan<Cell> avoid = default)
        {
            Step(new Span<Cell>(&cell, 1), avoid);
            return cell;
        }

        /// <summary>Moves each cell by its step. They do not make way for each other, as a crowd does.</summary>
        public void Step(Span<Cell> cells, ReadOnlySpan<Cell> avoid = default)
        {
            using var self = new Lease<wayfield_field>(this);
            fixed (Cell* moved = cells, avoided = avoid)
                Check(wayfield_field_step(self, (wayfield_cell*)moved, (nuint)cells.Length, (wayfield_cell*)avoided, (nuint)avoid.Length));
        }

        /// <summary>The unit vector, in rows and columns, that leads from a point toward the source.</summary>
        public Point Heading(Point point)
        {
            using var self = new Lease<wayfield_field>(this);
            Point heading;
            Check(wayfield_field_heading(self, point.Raw, (wayfield_point*)&heading));
            return heading;
        }

        /// <summary>Fills the route with the one between a cell and its nearest source, if the cell is reached.</summary>
        public bool FindRoute(Cell cell, Route route)
        {
            using var self = new Lease<wayfield_field>(this);
            using var result = new Lease<wayfield_route>(route);
            return IsFound(wayfield_field_route(self, cell.Raw, result));
        }
    }
}
