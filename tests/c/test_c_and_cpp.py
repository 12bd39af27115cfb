"""C and C++ programs, built outside the checkout on the installed library, with sanitizers."""

import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="LeakSanitizer needs Linux")

FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-pthread"]
FLAGS += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
COMPILERS = {".c": ["cc", "-std=c99"], ".cpp": ["c++", "-std=c++17"]}
PRINTERS = {"c": "printf(", "cpp": "std::cout"}


@pytest.fixture
def build(tools, prefix, tmp_path, monkeypatch):
    """Compiles one of `programs`, or some code, with the flags that pkg-config gives."""
    tools.need("pkg-config", "c++")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=1")

    def build(name, code=None, static=False):
        source, program = tmp_path / name, tmp_path / "program"
        source.write_text(code or (tools.programs / name).read_text("utf-8"), "utf-8")
        flags = tools.run("pkg-config", "--cflags", "--libs", *["--static"] * static, "wayfield")
        if static:
            flags = flags.replace("-lwayfield", "-l:libwayfield.a")
        else:
            flags += f" -lm -Wl,-rpath,{prefix}/lib"
        tools.run(*COMPILERS[source.suffix], *FLAGS, source, *flags.split(), "-o", program)
        return program

    return build


@pytest.mark.parametrize("language", PRINTERS)
def test_the_manuals_examples_print_what_they_say(tools, build, language):
    for code in tools.examples(language):
        printed = tools.run(build(f"example.{language}", code))
        assert printed.splitlines() == tools.claims(code, PRINTERS[language])


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_c_solves_the_maze(tools, build, static):
    tools.check_maze(build("maze.c", static=static))


def test_cpp_solves_the_maze_with_both_of_cmakes_targets(tools, prefix, tmp_path):
    tools.need("c++")
    shutil.copy(tools.programs / "maze.cpp", tmp_path / "main.cpp")
    (lists,) = tools.examples("cmake")
    lists += "add_executable(alone main.cpp)\ntarget_link_libraries(alone wayfield::static)\n"
    (tmp_path / "CMakeLists.txt").write_text(lists)
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={' '.join(FLAGS)}"]
    tools.run("cmake", "-S", tmp_path, "-B", tmp_path, *options)
    tools.run("cmake", "--build", tmp_path)
    for name, is_shared in [("game", True), ("alone", False)]:
        tools.check_maze(tmp_path / name)
        assert ("libwayfield.so.0 =>" in tools.run("ldd", tmp_path / name)) == is_shared


def test_the_check_for_other_systems_passes_here(tools, prefix, tmp_path):
    tools.need("c++")
    tools.run("cmake", "-S", tools.programs, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    tools.run("cmake", "--build", tmp_path)
    assert "0 tests failed out of 2" in tools.run("ctest", "--test-dir", tmp_path)


@pytest.mark.parametrize("name", ["replay.c", "replay.cpp"])
def test_seeded_maps_give_the_bits_that_rust_gives(build, cases, name):
    cases.check(build(name))


def test_the_seeded_maps_reach_every_kind_of_query(tools, cases):
    # An answer of one number says that there is no route.
    counts = Counter(query[3] for query in cases.queries if query[1] != "1")
    replayed = set(re.findall(r'// Query: "(\w+)"', (tools.programs / "replay.c").read_text()))
    assert len(replayed) > 10
    assert {name: counts[name] for name in replayed if counts[name] < 10} == {}


@pytest.mark.parametrize("name", ["bad_input.c", "contract.c", "wrapper.cpp"])
def test_the_checks_of_a_program_hold(tools, build, name):
    assert tools.run(build(name)) == "ok\n"


def test_every_function_is_given_null(tools, prefix):
    declared = re.findall(r"^\w.*?(wayfield_\w+)\((?!void)", header(prefix), re.MULTILINE)
    tried = (tools.programs / "bad_input.c").read_text()
    assert len(declared) > 50
    assert [name for name in declared if not re.search(name + r"\([^;]*NULL", tried)] == []


def test_the_library_exports_just_what_the_header_declares(tools, prefix):
    tools.need("nm")
    symbols = tools.run("nm", "-D", "--defined-only", "-j", prefix / "lib/libwayfield.so")
    declared = re.findall(r"^\w.*?(wayfield_\w+)\(", header(prefix), re.MULTILINE)
    assert sorted(symbols.split()) == sorted(declared)


def test_the_sanitizer_catches_a_handle_that_is_not_freed(tools, build):
    code, frees = re.subn(r"wayfield_grid_free\(grid\);", "", tools.examples("c")[0])
    done = subprocess.run([build("leak.c", code)], capture_output=True, text=True)
    assert frees == 1
    assert done.returncode != 0
    assert "LeakSanitizer: detected memory leaks" in done.stderr


def header(prefix):
    return (prefix / "include/wayfield.h").read_text("utf-8")
