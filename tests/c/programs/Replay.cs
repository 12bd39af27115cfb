using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using Wayfield;

/// <summary>Makes the calls that crates/wayfield-c/examples/c-cases.rs wrote, and writes their answers.</summary>
class Replay
{
    readonly Options options = new();
    BinaryWriter answers;
    string command, name, word;
    double[] numbers;
    Builder builder;
    Grid grid;
    Field<double> field;
    Volume volume;

    public void Run(string callsPath, string answersPath)
    {
        using var calls = new BufferedStream(File.OpenRead(callsPath));
        using var written = answers = new BinaryWriter(File.Create(answersPath));
        var line = new StringBuilder();
        for (int next; (next = calls.ReadByte()) >= 0;)
        {
            line.Append((char)next);
            if (next != '\n') continue;
            string[] parts = line.ToString().Split('|');
            (command, name, word, numbers) = (parts[0], parts[1], parts[2], new double[int.Parse(parts[3])]);
            calls.ReadExactly(MemoryMarshal.AsBytes(numbers.AsSpan()));
            line.Clear();
            if (SetUp()) continue;
            if (command.StartsWith("volume")) AskVolume();
            else AskGrid();
        }
    }

    void Put(params double[] values) => answers.Write(MemoryMarshal.AsBytes(values.AsSpan()));

    void PutAll<T>(T[] values) where T : IConvertible => Put(Array.ConvertAll(values, it => it.ToDouble(null)));

    void Put(Span<Cell> cells) => PutAll(MemoryMarshal.Cast<Cell, int>(cells).ToArray());

    void Put(Route route)
    {
        if (!route.IsFound)
        {
            Put(-1);
            return;
        }
        Put(route.Cost, route.Length, route.Arrived ? 1 : 0);
        Put(route.Cells());
        Put(route.Costs().ToArray());
        Put(route.Turns());
        foreach (Point point in route.Points()) Put(point.Row, point.Col);
    }

    int Whole(int at) => (int)numbers[at];

    Cell CellAt(int at) => (Whole(at), Whole(at + 1));

    bool SetUp()
    {
        switch (command)
        {
            case "builder": builder = name == "grid" ? new(Whole(0), Whole(1)) : new(Whole(0), Whole(1), Whole(2)); break;
            case "rule": builder.Set(name, numbers); break;
            case "rule_text": builder.Set(name, word); break;
            case "layer": builder.Layer(name, numbers); break;
            case "mask": builder.Layer(name, Array.ConvertAll(numbers, it => it != 0)); break;
            case "links":
                var starts = Enumerable.Range(0, numbers.Length / 5).Select(link => 5 * link);
                builder.Links(starts.Select(at => new Link(CellAt(at), CellAt(at + 2), numbers[at + 4])).ToArray());
                break;
            case "build" when name == "grid": grid = new Grid(builder); break;
            case "build": volume = new Volume(builder); break;
            case "clear": options.Clear(); break;
            case "option": options.Set(name, numbers); break;
            case "option_text": options.Set(name, word); break;
            default: return false;
        }
        return true;
    }

    void PutDistances<T>(Cell[] sources) where T : unmanaged, IConvertible
    {
        var distances = new T[grid.Rows * grid.Cols];
        if (name == "to") grid.DistancesTo<T>(sources, distances, options);
        else grid.DistancesFrom<T>(sources, distances, options);
        PutAll(distances);
    }

    void AskGrid()
    {
        Cell[] cells = Enumerable.Range(0, numbers.Length / 2).Select(at => CellAt(2 * at)).ToArray();
        Cell[] starts = cells[..(cells.Length / 2)], goals = cells[(cells.Length / 2)..];
        Route[] routes = { new(), new(), new() };
        switch (command)
        {
            case "cells": options.Set(name, cells); break;
            case "singles": PutDistances<float>(cells); break;
            case "wholes": PutDistances<uint>(cells); break;
            case "field":
                field = new Field<double>(grid);
                if (name == "to") grid.FieldTo(cells, field, options);
                else grid.FieldFrom(cells, field, options);
                var (direction, nearest) = (new byte[field.Distances.Length], new int[field.Distances.Length]);
                field.Direction(direction);
                field.Nearest(nearest);
                Put(field.Distances.ToArray());
                PutAll(direction);
                PutAll(nearest);
                break;
            case "field_route": field.FindRoute(cells[0], routes[0]); Put(routes[0]); break;
            case "set": grid.Set(name, cells, numbers[^1..]); break;
            case "update": Put(field.Update()); Put(field.Distances.ToArray()); break;
            case "step": field.Step(cells); Put(cells); break;
            case "route": grid.FindRoute(cells[0], cells[1], routes[0], options); Put(routes[0]); break;
            case "routes": grid.FindRoutes(starts, goals, routes, options); Array.ForEach(routes, Put); break;
            case "matrix": var costs = new double[9]; grid.Matrix(starts, goals, costs, options); Put(costs); break;
            case "plan":
                var plan = new Plan();
                grid.FindPlan(starts, goals, plan, options);
                Put(plan.Cost, plan.LowerBound);
                for (int tick = 0; tick <= plan.Ticks; tick++) Put(plan.Cells(tick));
                break;
            case "crowd":
                var crowd = new Crowd(grid);
                crowd.AddEach(starts, goals);
                for (int tick = 0; tick < int.Parse(name); tick++) crowd.Step();
                Put(crowd.Cells());
                PutAll(crowd.Arrived().ToArray());
                break;
        }
    }

    void AskVolume()
    {
        Voxel[] ends = { (Whole(0), Whole(1), Whole(2)), (Whole(3), Whole(4), Whole(5)) };
        switch (command)
        {
            case "volume_field":
                var solved = new VolumeField<double>(volume);
                volume.FieldFrom(ends, solved, options);
                var nearest = new int[solved.Distances.Length];
                solved.Nearest(nearest);
                Put(solved.Distances.ToArray());
                PutAll(nearest);
                break;
            case "volume_route":
                var route = new VolumeRoute();
                if (volume.FindRoute(ends[0], ends[1], route, options)) Put(route.Cost, route.Length);
                else Put(-1);
                foreach (Voxel cell in route.Cells()) Put(cell.I, cell.J, cell.K);
                break;
            case "volume_matrix": var costs = new double[4]; volume.Matrix(ends, ends, costs, options); Put(costs); break;
        }
    }
}
