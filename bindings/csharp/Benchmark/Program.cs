// Does the jobs of tests/timing/calls.c through the binding, in turn with that library and in the same process.
// Prints the least CPU time of each as one JSON object.
//
//     Benchmark SAMPLE.vfr LIBRARY
using System.Runtime.InteropServices;
using System.Text.Json;
using Vfr;

const int Rounds = 40, Calls = 5000, Digs = 100;
IntPtr library = NativeLibrary.Load(args[1]);
T Import<T>(string name) => Marshal.GetDelegateForFunctionPointer<T>(NativeLibrary.GetExport(library, name));
var cpuMs = Import<Clock>("cpu_ms");
byte[] bytes = File.ReadAllBytes(args[0]);
if (Import<Opener>("open_sample")(bytes, (nuint)bytes.Length) == 0) throw new InvalidDataException($"cannot load {args[0]}");

using var recipe = new Recipe(bytes, NativeLibrary.GetExport(library, "vfr_kernels_sample"));
using var cave = new Cave(recipe);
using var collider = new Collider(cave);

static Double3 Spread(int i) => new(i % 13 - 6, i % 11 - 5, i % 7 / 2.0 - 1.75);

double Points(int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (int)cave.QueryPoint(Spread(i)).Substance;
    return sum;
}

double Rays(int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++) sum += collider.CastRay(default, Spread(i), 10).Distance;
    return sum;
}

double Edits(int count)
{
    using var dug = new Cave(recipe);
    for (int i = 0; i < count; i++) dug.Apply(Edit.Default with { At = Spread(i), Radius = 1 });
    return (uint)dug.GetEditState().Hash;
}

double Views(int count)
{
    double sum = 0;
    for (int view = 0; view < count; view++)
    {
        using var stream = new TileStream(cave, StreamDefinition.Default with { Workers = 0 });
        stream.AddViewer(Viewer.Default with { Error = 128 });
        void Apply(Change change)
        {
            ulong indices = 0;
            for (int i = 0; i < change.AddedCount; i++)
                foreach (uint index in change.Added(i).Indices) indices += index;
            sum += indices;
        }
        while (stream.Wait(Apply) == PollResult.Changed) { }
    }
    return sum;
}

var results = new Dictionary<string, double[]>();
foreach (var (name, job, count) in new (string, Job, int)[] { ("views", Views, 1), ("edits", Edits, Digs), ("rays", Rays, Calls), ("points", Points, Calls) })
{
    Job[] sides = [Import<Job>(name), job];
    double[] least = results[name] = [double.MaxValue, double.MaxValue], sums = [0, 0];
    for (int round = 0; round < 2 * Rounds; round++)
    {
        double start = cpuMs();
        sums[round % 2] = sides[round % 2](count);
        least[round % 2] = Math.Min(least[round % 2], cpuMs() - start);
    }
    if (sums[0] != sums[1] || sums[0] == 0) throw new InvalidDataException($"{name} sum to {sums[0]} in C, and {sums[1]} in C#");
}
Console.WriteLine(JsonSerializer.Serialize(results));

internal delegate double Clock();

internal delegate byte Opener(byte[] bytes, nuint count);

internal delegate double Job(int count);
