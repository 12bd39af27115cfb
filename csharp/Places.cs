#nullable enable
using System;

namespace Wayfield
{
    // These lie in memory as the structs of wayfield.h do.

    /// <summary>One cell of a grid. Both numbers count from 0, so a tile at (x, y) is Cell(y, x).</summary>
    public readonly struct Cell : IEquatable<Cell>
    {
        /// <summary>The row, and the column.</summary>
        public readonly int Row, Col;

        /// <summary>The cell in a row and a column.</summary>
        public Cell(int row, int col) => (Row, Col) = (row, col);

        /// <summary>The cell (row, col).</summary>
        public static implicit operator Cell((int Row, int Col) cell) => new(cell.Row, cell.Col);

        /// <summary>Takes it apart, as in <c>var (row, col) = cell</c>.</summary>
        public void Deconstruct(out int row, out int col) => (row, col) = (Row, Col);

        /// <summary>Whether they are the same cell.</summary>
        public static bool operator ==(Cell a, Cell b) => a.Equals(b);

        /// <summary>Whether they are different cells.</summary>
        public static bool operator !=(Cell a, Cell b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Cell other) => Row == other.Row && Col == other.Col;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Cell cell && Equals(cell);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Row, Col);

        /// <inheritdoc/>
        public override string ToString() => $"({Row}, {Col})";

        internal wayfield_cell Raw => new() { row = Row, col = Col };
    }

    /// <summary>A position on a grid, with the centres of cells at whole numbers.</summary>
    public readonly struct Point
    {
        /// <summary>The row, and the column, with their fractions.</summary>
        public readonly double Row, Col;

        /// <summary>The point at a row and a column.</summary>
        public Point(double row, double col) => (Row, Col) = (row, col);

        /// <summary>The point (row, col).</summary>
        public static implicit operator Point((double Row, double Col) point) => new(point.Row, point.Col);

        /// <summary>Takes it apart, as in <c>var (row, col) = point</c>.</summary>
        public void Deconstruct(out double row, out double col) => (row, col) = (Row, Col);

        /// <summary>The centre of a cell.</summary>
        public static implicit operator Point(Cell cell) => new(cell.Row, cell.Col);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({Row}, {Col})");

        internal wayfield_point Raw => new() { row = Row, col = Col };
    }

    /// <summary>A one-way jump between any two cells.</summary>
    public readonly struct Link
    {
        /// <summary>The cell that it leaves, and the one where it arrives.</summary>
        public readonly Cell From, To;

        /// <summary>Its whole cost.</summary>
        public readonly double Cost;

        /// <summary>The link from one cell to another.</summary>
        public Link(Cell from, Cell to, double cost) => (From, To, Cost) = (from, to, cost);
    }

    /// <summary>One cell of a volume: that of array[I, J, K].</summary>
    public readonly struct Voxel : IEquatable<Voxel>
    {
        /// <summary>Its index along each axis.</summary>
        public readonly int I, J, K;

        /// <summary>The cell with these indexes.</summary>
        public Voxel(int i, int j, int k) => (I, J, K) = (i, j, k);

        /// <summary>The cell (i, j, k).</summary>
        public static implicit operator Voxel((int I, int J, int K) cell) => new(cell.I, cell.J, cell.K);

        /// <summary>Takes it apart, as in <c>var (i, j, k) = cell</c>.</summary>
        public void Deconstruct(out int i, out int j, out int k) => (i, j, k) = (I, J, K);

        /// <summary>Whether they are the same cell.</summary>
        public static bool operator ==(Voxel a, Voxel b) => a.Equals(b);

        /// <summary>Whether they are different cells.</summary>
        public static bool operator !=(Voxel a, Voxel b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Voxel other) => I == other.I && J == other.J && K == other.K;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Voxel cell && Equals(cell);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(I, J, K);

        /// <inheritdoc/>
        public override string ToString() => $"({I}, {J}, {K})";

        internal wayfield_voxel Raw => new() { i = I, j = J, k = K };
    }
}
