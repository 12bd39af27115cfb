#nullable enable
using System;
using System.Buffers;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>A map with its rules of movement. A query sees it as it was when the query began.</summary>
    public sealed unsafe class Grid : Handle
    {
        /// <summary>Checks the layers and rules, and builds the grid.</summary>
        public Grid(Builder builder) : base(null)
        {
            using var given = new Lease<wayfield_builder>(builder);
            wayfield_grid* made;
            Check(wayfield_grid_new(given, &made));
            SetHandle((IntPtr)made);
            nuint rows, cols;
            Check(wayfield_grid_shape(made, &rows, &cols));
            (Rows, Cols) = ((int)rows, (int)cols);
        }

        private protected override void Free(void* pointer) => wayfield_grid_free((wayfield_grid*)pointer);

        /// <summary>How many rows it has.</summary>
        public int Rows { get; }

        /// <summary>How many cells a row has.</summary>
        public int Cols { get; }

        /// <summary>Whether neither a layer nor a rule blocks a cell.</summary>
        public bool IsOpen(Cell cell)
        {
            using var self = new Lease<wayfield_grid>(this);
            bool isOpen;
            Check(wayfield_grid_is_open(self, cell.Raw, &isOpen));
            return isOpen;
        }

        /// <summary>Whether the straight line between two points is free. With blocked ends, a wall can be seen.</summary>
        public bool LineOfSight(Point from, Point to, bool blockedEnds = false)
        {
            using var self = new Lease<wayfield_grid>(this);
            bool isFree;
            Check(wayfield_grid_line_of_sight(self, from.Raw, to.Raw, blockedEnds, &isFree));
            return isFree;
        }

        /// <summary>Changes "passable" (1 or 0), "cost" or "height" at one cell.</summary>
        public void Set(string layer, Cell cell, double value) => Set(layer, stackalloc[] { cell }, stackalloc[] { value });

        /// <summary>Opens or blocks one cell, in the layer "passable".</summary>
        public void Set(string layer, Cell cell, bool value) => Set(layer, stackalloc[] { cell }, value);

        /// <summary>Opens or blocks some cells, in the layer "passable".</summary>
        public void Set(string layer, ReadOnlySpan<Cell> cells, bool value) => Set(layer, cells, layer == "passable"
            ? (value ? 1 : 0)
            : throw new ArgumentException($"{layer} takes numbers; only passable takes true or false", nameof(value)));

        /// <summary>Changes a layer to one value at some cells.</summary>
        public void Set(string layer, ReadOnlySpan<Cell> cells, double value) => Set(layer, cells, stackalloc[] { value });

        /// <summary>Changes a layer at some cells, with one value for all, or one for each.</summary>
        public void Set(string layer, ReadOnlySpan<Cell> cells, ReadOnlySpan<double> values)
        {
            using var self = new Lease<wayfield_grid>(this);
            fixed (byte* name = Utf8(layer, stackalloc byte[TextBytes]))
            fixed (Cell* first = cells)
            fixed (double* numbers = values)
                Check(wayfield_grid_set(self, name, (wayfield_cell*)first, (nuint)cells.Length, numbers, (nuint)values.Length));
        }

        /// <summary>Makes later routes faster, by solving a few dozen fields now.</summary>
        public void Prepare(Options? options = null)
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            Check(wayfield_grid_prepare(self, given));
        }

        /// <summary>Solves the field of the cost of travelling from the nearest source to each cell.</summary>
        public void FieldFrom<T>(ReadOnlySpan<Cell> sources, Field<T> field, Options? options = null) where T : unmanaged =>
            Solve(false, sources, field.Memory, field, options);

        /// <summary>Solves the field of the cost of travelling from each cell to the nearest source.</summary>
        public void FieldTo<T>(ReadOnlySpan<Cell> sources, Field<T> field, Options? options = null) where T : unmanaged =>
            Solve(true, sources, field.Memory, field, options);

        /// <summary>Solves the field of the cost of travelling from one cell to each.</summary>
        public void FieldFrom<T>(Cell source, Field<T> field, Options? options = null) where T : unmanaged =>
            FieldFrom(stackalloc[] { source }, field, options);

        /// <summary>Solves the field of the cost of travelling from each cell to one.</summary>
        public void FieldTo<T>(Cell source, Field<T> field, Options? options = null) where T : unmanaged =>
            FieldTo(stackalloc[] { source }, field, options);

        /// <summary>Writes only the distances of <c>FieldFrom</c>.</summary>
        public void DistancesFrom<T>(ReadOnlySpan<Cell> sources, Span<T> distances, Options? options = null) where T : unmanaged =>
            Solve(false, sources, distances, null, options);

        /// <summary>Writes only the distances of <c>FieldTo</c>.</summary>
        public void DistancesTo<T>(ReadOnlySpan<Cell> sources, Span<T> distances, Options? options = null) where T : unmanaged =>
            Solve(true, sources, distances, null, options);

        private void Solve<T>(bool to, ReadOnlySpan<Cell> sources, Span<T> distances, FieldHandle<T>? field, Options? options)
            where T : unmanaged
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            using var result = new Lease<wayfield_field>(field);
            var (sourceCount, type, count) = ((nuint)sources.Length, TypeOf<T>(), (nuint)distances.Length);
            wayfield_status status;
            fixed (Cell* first = sources)
            fixed (T* values = distances)
                status = to
                    ? wayfield_grid_field_to(self, (wayfield_cell*)first, sourceCount, given, values, type, count, result)
                    : wayfield_grid_field_from(self, (wayfield_cell*)first, sourceCount, given, values, type, count, result);
            field?.NoteSolving(status);
            Check(status);
        }

        /// <summary>Writes the cost from each start to each goal, with a row for each start, and infinity where there is no route.</summary>
        public void Matrix(ReadOnlySpan<Cell> starts, ReadOnlySpan<Cell> goals, Span<double> costs, Options? options = null)
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            fixed (Cell* from = starts, to = goals)
            fixed (double* values = costs)
                Check(wayfield_grid_matrix(self, (wayfield_cell*)from, (nuint)starts.Length, (wayfield_cell*)to,
                    (nuint)goals.Length, given, values, (nuint)costs.Length));
        }

        /// <summary>Fills the route with a cheapest one. If there is none, <see cref="Library.LastError"/> says why.</summary>
        public bool FindRoute(Cell start, Cell goal, Route route, Options? options = null) =>
            FindBestRoute(stackalloc[] { start }, stackalloc[] { goal }, route, options);

        /// <summary>The same, between the best pair of a start and a goal.</summary>
        public bool FindBestRoute(ReadOnlySpan<Cell> starts, ReadOnlySpan<Cell> goals, Route route, Options? options = null)
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            using var result = new Lease<wayfield_route>(route);
            fixed (Cell* from = starts, to = goals)
                return IsFound(wayfield_grid_best_route(self, (wayfield_cell*)from, (nuint)starts.Length,
                    (wayfield_cell*)to, (nuint)goals.Length, given, result));
        }

        /// <summary>Fills one route for each start, on all threads. There is one goal for all, or one for each.</summary>
        public void FindRoutes(ReadOnlySpan<Cell> starts, ReadOnlySpan<Cell> goals, ReadOnlySpan<Route> routes, Options? options = null)
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            IntPtr[] pointers = ArrayPool<IntPtr>.Shared.Rent(routes.Length);
            int leased = 0;
            try
            {
                for (; leased < routes.Length; leased++) pointers[leased] = (IntPtr)new Lease<wayfield_route>(routes[leased]).Pointer;
                fixed (Cell* from = starts, to = goals)
                fixed (IntPtr* results = pointers)
                    Check(wayfield_grid_routes(self, (wayfield_cell*)from, (nuint)starts.Length, (wayfield_cell*)to,
                        (nuint)goals.Length, given, (wayfield_route**)results, (nuint)routes.Length));
            }
            finally
            {
                foreach (Route? route in routes.Slice(0, leased)) route?.DangerousRelease();
                ArrayPool<IntPtr>.Shared.Return(pointers);
            }
        }

        /// <summary>Fills the plan with one that brings each unit to its own goal. False is a proof that they block each other.</summary>
        public bool FindPlan(ReadOnlySpan<Cell> starts, ReadOnlySpan<Cell> goals, Plan plan, Options? options = null)
        {
            using var self = new Lease<wayfield_grid>(this);
            using var given = new Lease<wayfield_options>(options);
            using var result = new Lease<wayfield_plan>(plan);
            fixed (Cell* from = starts, to = goals)
                return IsFound(wayfield_grid_plan(self, (wayfield_cell*)from, (nuint)starts.Length, (wayfield_cell*)to,
                    (nuint)goals.Length, given, result));
        }
    }
}
