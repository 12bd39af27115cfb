using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Wayfield;

static class Tests
{
    public static void Run(string[] args)
    {
        if (args[0] == "maze") Maze(args[1]);
        if (args[0] == "replay") new Replay().Run(args[1], args[2]);
        if (args[0] == "frames") Frames();
        if (args[0] == "faults") Faults();
        if (args[0] == "game") Game();
    }

    static void Maze(string path)
    {
        string[] rows = File.ReadAllLines(path)[1..];
        var (text, cols) = (string.Concat(rows), rows[0].Length);
        using var builder = new Builder(rows.Length, cols);
        using var grid = new Grid(builder.Layer("passable", text.Select(it => it != '#').ToArray()).Set("wrap", "xy"));
        var distances = new uint[text.Length];
        grid.DistancesFrom<uint>(new Cell[] { Math.DivRem(text.IndexOf('S'), cols) }, distances);
        var labels = text.Zip(distances, (cell, distance) => distance == uint.MaxValue ? cell : (char)('0' + distance));
        foreach (char[] row in labels.Chunk(cols)) Console.WriteLine(row);
    }

    static Grid OpenGrid(int rows, int cols)
    {
        using var builder = new Builder(rows, cols);
        return new Grid(builder.Layer("passable", Enumerable.Repeat(true, rows * cols).ToArray()));
    }

    static void Check(bool holds)
    {
        if (!holds) throw new Exception("a check failed");
    }

    /// <summary>Prints the bytes that 200 frames allocate, and then those of a call that must allocate.</summary>
    static void Frames()
    {
        using var grid = OpenGrid(16, 16);
        using var volume = new Volume(new Builder(2, 2, 2).Layer("cost", new float[] { 1, 1, 1, 1, 1, 1, 1, 1 }));
        var (options, field, crowd, plan) = (new Options(), new Field<float>(grid), new Crowd(grid), new Plan());
        var (volumeField, volumeRoute) = (new VolumeField<float>(volume), new VolumeRoute());
        Route[] routes = { new(), new() };

        void Frame(int number)
        {
            Span<Cell> starts = stackalloc Cell[] { (0, 0), (3, number % 16) }, goals = stackalloc Cell[] { (15, 15), (9, 0) };
            Span<Cell> cells = stackalloc Cell[256];
            Span<Point> points = stackalloc Point[256];
            Span<double> doubles = stackalloc double[256];
            Cell door = (8, 8);
            Route route = routes[0];
            grid.Set("passable", door, number % 2 == 1);
            grid.Set("passable", goals, true);
            grid.FieldFrom(goals[0], field);
            options.Clear().Set("limit", 100).Set("avoid", starts).SetCancelled(false);
            grid.DistancesFrom(starts, doubles, options);
            grid.FieldTo(goals, field, options);
            grid.Set("cost", goals, stackalloc double[] { 1 + number % 2 });
            Check(field.Update() > 0 || number == 0);
            field.Direction(stackalloc byte[256]);
            field.Nearest(stackalloc int[256]);
            Check(field.Distances[1] > 0 && field.Step((8, 0), starts) == (9, 0));
            Check(field.Heading(new Point(8, 0)).Row > 0 && field.FindRoute((0, 1), route));
            Check(grid.IsOpen(door) == (number % 2 == 1) && grid.LineOfSight(starts[0], starts[1]));
            Check(grid.FindRoute(starts[0], door, route) == (number % 2 == 1) && route.Cells(cells).Length == route.CellCount);
            Check(grid.FindBestRoute(starts, goals, route, options.Set("blocked_ends", true).Set("ties", "fewest_turns")));
            Check(route.Arrived && route.Cost >= route.Length && route.Costs(doubles).Length == route.Points(points).Length);
            Check(route.Turns(cells).Length >= route.Waypoints(grid, points).Length);
            Check(grid.FindRoute((0, 0), (0, 2), route) && route.Facing == "E" && route.Jumps(stackalloc long[1]).IsEmpty);
            grid.FindRoutes(starts, goals, routes);
            grid.Matrix(starts, goals, doubles[..4]);
            Check(grid.FindPlan(starts, goals, plan) && plan.Cells(1, cells).Length == plan.Arrivals(stackalloc long[2]).Length);
            crowd.Add(starts, goals);
            crowd.SetGoal(stackalloc[] { 0 }, goals[1..]);
            crowd.Step();
            Check(crowd.Cells(cells).Length == 2 && !crowd.Arrived(stackalloc bool[2])[0]);
            crowd.Remove(stackalloc[] { 0, 1 });
            volume.FieldTo(stackalloc Voxel[] { (0, 0, 0) }, volumeField);
            Check(volumeField.FindRoute((1, 1, 1), volumeRoute) && volume.FindRoute((0, 0, 0), (1, 1, 0), volumeRoute));
            Check(volumeRoute.Cells(stackalloc Voxel[8]).Length == volumeRoute.Costs(doubles).Length);
        }

        // The first call of each function loads it.
        Frame(0);
        Frame(1);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int number = 2; number < 202; number++) Frame(number);
        long after = GC.GetAllocatedBytesForCurrentThread();
        routes[0].Cells();
        Console.WriteLine($"{after - before} {GC.GetAllocatedBytesForCurrentThread() - after}");
    }

    static void Throws<T>(string words, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        throw new Exception($"nothing was thrown about {words}");
    }

    /// <summary>A door shuts in front of a unit.</summary>
    static void Game()
    {
        bool[,] tiles = { { true, true, true }, { true, true, true }, { false, false, true } };
        var grid = new Grid(new Builder(3, 3).Layer("passable", tiles));
        var (field, route) = (new Field<float>(grid), new Route());
        Check(field.Distances.IsEmpty && grid.IsOpen((0, 2)) && !grid.IsOpen((2, 0)));
        grid.FieldTo((0, 2), field);
        Check(field.Step((0, 0)) == (0, 1) && field.FindRoute((0, 0), route));
        grid.Set("passable", (0, 1), false);
        Throws<InvalidOperationException>("out of date", () => route.Waypoints(grid));
        Throws<InvalidOperationException>("out of date", () => field.Step((0, 0)));
        Throws<InvalidOperationException>("out of date", () => field.FindRoute((0, 0), route));
        Check(field.Distances[0] == 2 && field.Update() == 2);
        Check(field.Step((0, 0)) is (1, 0) && field.Heading((0, 0)) is (1, 0));

        Throws<ArgumentException>("cost takes numbers", () => grid.Set("cost", (1, 0), false));
        grid.Set("cost", new Cell[] { (1, 0), (1, 1) }, 3);
        Check(grid.FindRoute((0, 0), (0, 2), route) && route.Cost == 8);
        Check(!grid.FindRoute((0, 0), (0, 1), route) && route.CellCount == 0);
        Check(Library.LastError == "the goal at (0, 1) is blocked");
        Throws<WayfieldException>("blocked", () => grid.FieldTo((0, 1), field));
        Check(field.Distances.IsEmpty);

        Throws<WayfieldException>("cost is 3 × 2, but the map is 2 × 3", () => new Builder(2, 3).Layer("cost", new int[3, 2]));
        var volume = new Volume(new Builder(1, 2, 2).Layer("cost", new[,,] { { { 1, 9 }, { 2, 1 } } }));
        var (flight, air) = (new VolumeRoute(), new VolumeField<float>(volume));
        Check(volume.FindRoute((0, 0, 0), (0, 1, 1), flight) && flight.Cells()[1] == (0, 1, 0) && flight.Cells()[2] is (0, 1, 1));
        Check(air.Distances.IsEmpty);
        volume.FieldFrom(flight.Cells()[..1], air);
        Check(air.Distances[3] == 3);
        Console.WriteLine("ok");
    }

    static void Faults()
    {
        var (grid, route, options) = (OpenGrid(2, 3), new Route(), new Options());
        Cell[] corner = { (0, 0) };
        Throws<WayfieldException>("no option named längd", () => options.Set("längd", 1));
        Throws<WayfieldException>("no option named xxx", () => options.Set(new string('x', 1000), 1));
        Throws<ArgumentException>("zero", () => options.Set("limit\0", 1));
        Throws<ArgumentException>("negative", () => new Builder(-1, 1));
        Throws<ArgumentException>("Decimal", () => new Builder(1, 1).Layer("cost", new decimal[1]));
        Throws<WayfieldException>("route is NULL", () => grid.FindRoute((0, 0), (0, 1), null));
        Throws<WayfieldException>("routes is NULL", () => grid.FindRoutes(corner, corner, new Route[1]));
        Throws<WayfieldException>("has 5 values", () => grid.DistancesTo<float>(corner, new float[5]));
        Throws<WayfieldException>("has 6 values", () => OpenGrid(3, 3).FieldTo(corner, new Field<float>(grid)));
        options.SetCancelled(true);
        Throws<OperationCanceledException>("cancelled", () => grid.FindRoute((0, 0), (0, 1), route, options));
        Check(!route.IsFound && double.IsPositiveInfinity(route.Cost) && route.Cells().IsEmpty && route.Facing is null);
        var linked = new Grid(new Builder(1, 3).Layer("cost", new[] { 1, 1, 1 }).Links(new[] { new Link((0, 1), (0, 2), 0) }));
        Check(linked.FindRoute((0, 0), (0, 2), route) && route.Jumps()[0] == 1 && route.Facing is null);
        var oneWay = new Builder(1, 3).Layer("cost", new short[] { 1, 1, -9 }).Nodata("cost", -9).UniformLayer("step W", double.PositiveInfinity);
        Check(!new Grid(oneWay).IsOpen((0, 2)) && !new Grid(oneWay).FindRoute((0, 1), (0, 0), route));
        Check(Library.LastError.Contains("not connected") && Library.Version.Split('.').Length == 3);

        // The collector does not move the distances from under the library.
        var field = new Field<double>(grid);
        grid.FieldFrom(corner, field);
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        GC.WaitForPendingFinalizers();
        grid.Set("cost", (0, 1), 1.5);
        grid.Prepare();
        Check(field.Update() == 2 && field.Distances[2] == 2.5);

        // A grid that is disposed during calls lasts until they end.
        var searches = Enumerable.Range(0, 3).Select(_ => Task.Run(() => Throws<ObjectDisposedException>("", () =>
        {
            while (true) Check(grid.FindRoute((0, 0), (1, 2), route));
        }))).ToArray();
        while (!route.IsFound) Task.Delay(1).Wait();
        grid.Dispose();
        Task.WaitAll(searches);
        Check(field.FindRoute((0, 2), route) && route.Cost == 2.5);
        Console.WriteLine("ok");
    }
}
