// Runs each public static method of each class whose name ends in Tests. One that takes a Server
// gets a fresh one. Arguments choose tests by a part of their names.

using System.Reflection;
using Curvecast.Tests;

if (args is ["--bench"])
{
    await Bench.Run();
    return 0;
}

var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Method: method))
    .Where(test => args.Length == 0 || args.Any(test.Name.Contains))
    .ToList();
int failed = 0;
foreach ((string name, MethodInfo method) in tests)
{
    try
    {
        using Server? server = method.GetParameters().Length > 0 ? await Server.Start() : null;
        object?[] given = server != null ? [server] : [];
        await Task.Run(() =>
            method.Invoke(null, BindingFlags.DoNotWrapExceptions, null, given, null) as Task
            ?? Task.CompletedTask).WaitAsync(3 * Patience);
        Console.WriteLine($"ok      {name}");
    }
    catch (Exception e)
    {
        ++failed;
        Console.WriteLine($"FAILED  {name}\n{e}");
    }
}
Console.WriteLine($"{tests.Count - failed} of {tests.Count} passed");
return failed == 0 && tests.Count > 0 ? 0 : 1;
