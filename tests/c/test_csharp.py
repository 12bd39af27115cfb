"""C# programs, built outside the checkout on the package, which holds the installed library."""

import shutil
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it packs Linux's library")

# Nothing is fetched or sent, and no server outlives the test.
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_LTTNG": "0",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "MSBUILDDISABLENODEREUSE": "1",
    "NuGetAudit": "false",
    "UseSharedCompilation": "false",
}
NO_SOURCES = "<configuration><packageSources><clear /></packageSources></configuration>"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseAppHost>false</UseAppHost>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="NAME" Version="*" />
  </ItemGroup>
</Project>"""


@pytest.fixture(scope="module")
def program(tools, prefix, tmp_path_factory):
    """The command that runs `Tests.cs`, or the manual's examples if it is given no more."""
    tools.need("dotnet")
    folder = tmp_path_factory.mktemp("csharp")
    quiet = {**QUIET, "DOTNET_CLI_HOME": str(folder), "NUGET_PACKAGES": str(folder / "cache")}
    (folder / "NuGet.Config").write_text(NO_SOURCES)
    shutil.copy(tools.root / "Cargo.toml", folder)
    ignore = shutil.ignore_patterns("bin", "obj")
    shutil.copytree(tools.root / "csharp", folder / "csharp", ignore=ignore)
    native = f"-p:NativeLibrary={prefix}/lib/libwayfield.so.0"
    tools.run("dotnet", "pack", "csharp", native, "--output", ".", env=quiet, cwd=folder)
    (package,) = folder.glob("Wayfield.*.nupkg")
    source = f'<clear /><add key="packed" value="{folder}" />'
    (folder / "NuGet.Config").write_text(NO_SOURCES.replace("<clear />", source))

    app = folder / "app"
    app.mkdir()
    (app / "app.csproj").write_text(PROJECT.replace("NAME", package.name.rsplit(".", 4)[0]))
    for source in tools.programs.glob("*.cs"):
        shutil.copy(source, app)
    # The examples share their names, as one program of top-level statements.
    usings, _, statements = "".join(tools.examples("csharp")).partition("\n\n")
    switch = "if (args.Length > 0) { Tests.Run(args); return; }"
    (app / "Program.cs").write_text("\n".join([usings, switch, statements]), "utf-8")
    tools.run("dotnet", "build", "--configuration=Release", "--output=out", env=quiet, cwd=app)
    return ["dotnet", app / "out/app.dll"]


def test_the_manuals_examples_print_what_they_say(tools, program):
    claims = tools.claims("".join(tools.examples("csharp")), "Console.WriteLine(")
    assert tools.run(*program, env=QUIET).splitlines() == claims


def test_it_solves_the_maze(tools, program):
    tools.check_maze(*program, "maze", env=QUIET)


def test_seeded_maps_give_the_bits_that_rust_gives(program, cases):
    cases.check(*program, "replay", env=QUIET)


def test_the_calls_of_a_frame_allocate_nothing(tools, program):
    frames, one_array = map(int, tools.run(*program, "frames", env=QUIET).split())
    assert frames == 0
    assert one_array > 0


def test_faults_are_exceptions_and_handles_are_safe(tools, program):
    assert tools.run(*program, "faults", env=QUIET) == "ok\n"


def test_a_unit_never_steps_into_a_new_wall(tools, program):
    assert tools.run(*program, "game", env=QUIET) == "ok\n"
