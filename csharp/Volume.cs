#nullable enable
using System;
using static Wayfield.Library;
using static Wayfield.Native;

namespace Wayfield
{
    /// <summary>A map in three dimensions, with its rules of movement.</summary>
    public sealed unsafe class Volume : Handle
    {
        /// <summary>Checks the layers and rules, and builds the volume.</summary>
        public Volume(Builder builder) : base(null)
        {
            using var given = new Lease<wayfield_builder>(builder);
            wayfield_volume* made;
            Check(wayfield_volume_new(given, &made));
            SetHandle((IntPtr)made);
            Voxel shape;
            Check(wayfield_volume_shape(made, (wayfield_voxel*)&shape));
            Shape = shape;
        }

        private protected override void Free(void* pointer) => wayfield_volume_free((wayfield_volume*)pointer);

        /// <summary>How many cells lie along each axis.</summary>
        public Voxel Shape { get; }

        /// <summary>Solves the field of the cost of travelling from the nearest source to each cell.</summary>
        public void FieldFrom<T>(ReadOnlySpan<Voxel> sources, VolumeField<T> field, Options? options = null) where T : unmanaged =>
            Solve(false, sources, field.Memory, field, options);

        /// <summary>Solves the field of the cost of travelling from each cell to the nearest source.</summary>
        public void FieldTo<T>(ReadOnlySpan<Voxel> sources, VolumeField<T> field, Options? options = null) where T : unmanaged =>
            Solve(true, sources, field.Memory, field, options);

        /// <summary>Writes only the distances of <see cref="FieldFrom"/>.</summary>
        public void DistancesFrom<T>(ReadOnlySpan<Voxel> sources, Span<T> distances, Options? options = null) where T : unmanaged =>
            Solve(false, sources, distances, null, options);

        /// <summary>Writes only the distances of <see cref="FieldTo"/>.</summary>
        public void DistancesTo<T>(ReadOnlySpan<Voxel> sources, Span<T> distances, Options? options = null) where T : unmanaged =>
            Solve(true, sources, distances, null, options);

        private void Solve<T>(bool to, ReadOnlySpan<Voxel> sources, Span<T> distances, FieldHandle<T>? field, Options? options)
            where T : unmanaged
        {
            using var self = new Lease<wayfield_volume>(this);
            using var given = new Lease<wayfield_options>(options);
            using var result = new Lease<wayfield_volume_field>(field);
            var (sourceCount, type, count) = ((nuint)sources.Length, TypeOf<T>(), (nuint)distances.Length);
            wayfield_status status;
            fixed (Voxel* first = sources)
            fixed (T* values = distances)
                status = to
                    ? wayfield_volume_field_to(self, (wayfield_voxel*)first, sourceCount, given, values, type, count, result)
                    : wayfield_volume_field_from(self, (wayfield_voxel*)first, sourceCount, given, values, type, count, result);
            field?.NoteSolving(status);
            Check(status);
        }

        /// <summary>Writes the cost from each start to each goal, with a row for each start, and infinity where there is no route.</summary>
        public void Matrix(ReadOnlySpan<Voxel> starts, ReadOnlySpan<Voxel> goals, Span<double> costs, Options? options = null)
        {
            using var self = new Lease<wayfield_volume>(this);
            using var given = new Lease<wayfield_options>(options);
            fixed (Voxel* from = starts, to = goals)
            fixed (double* values = costs)
                Check(wayfield_volume_matrix(self, (wayfield_voxel*)from, (nuint)starts.Length, (wayfield_voxel*)to,
                    (nuint)goals.Length, given, values, (nuint)costs.Length));
        }

        /// <summary>Fills the route with a cheapest one. If there is none, <see cref="Library.LastError"/> says why.</summary>
        public bool FindRoute(Voxel start, Voxel goal, VolumeRoute route, Options? options = null)
        {
            using var self = new Lease<wayfield_volume>(this);
            using var given = new Lease<wayfield_options>(options);
            using var result = new Lease<wayfield_volume_route>(route);
            return IsFound(wayfield_volume_find_route(self, start.Raw, goal.Raw, given, result));
        }
    }

    /// <summary>Holds a field of double or float, which a volume may solve again and again.</summary>
    public sealed unsafe class VolumeField<T> : FieldHandle<T> where T : unmanaged
    {
        /// <summary>An empty field, with room for the cells of a volume.</summary>
        public VolumeField(Volume volume)
            : base(checked(volume.Shape.I * volume.Shape.J * volume.Shape.K), wayfield_volume_field_new()) { }

        private protected override void Free(void* pointer)
        {
            wayfield_volume_field_free((wayfield_volume_field*)pointer);
            Unpin();
        }

        /// <summary>Writes the index of each cell's nearest source, or -1.</summary>
        public void Nearest(Span<int> sources)
        {
            using var self = new Lease<wayfield_volume_field>(this);
            fixed (int* first = sources) Check(wayfield_volume_field_nearest(self, first, (nuint)sources.Length));
        }

        /// <summary>Fills the route with the one between a cell and its nearest source, if the cell is reached.</summary>
        public bool FindRoute(Voxel cell, VolumeRoute route)
        {
            using var self = new Lease<wayfield_volume_field>(this);
            using var result = new Lease<wayfield_volume_route>(route);
            return IsFound(wayfield_volume_field_route(self, cell.Raw, result));
        }
    }

    /// <summary>Holds a route through a volume.</summary>
    public sealed unsafe class VolumeRoute : RouteHandle
    {
        /// <summary>An empty route.</summary>
        public VolumeRoute() : base(wayfield_volume_route_new()) { }

        private protected override void Free(void* pointer) => wayfield_volume_route_free((wayfield_volume_route*)pointer);

        private protected override wayfield_status Summarise(void* self, wayfield_route_summary* summary) =>
            wayfield_volume_route_summarise((wayfield_volume_route*)self, summary);

        /// <summary>Its cells in the order of travel.</summary>
        public Span<Voxel> Cells(Span<Voxel> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_volume_route_cells((wayfield_volume_route*)self, (wayfield_voxel*)values, capacity, count));

        /// <summary>The cost so far at each of its cells.</summary>
        public Span<double> Costs(Span<double> buffer = default) => List(buffer, static (self, _, values, capacity, count) =>
            wayfield_volume_route_costs((wayfield_volume_route*)self, values, capacity, count));
    }
}
