"""Under a limit on memory, the command reads and writes a file or says that it cannot."""

import subprocess
import sys

import pytest

np = pytest.importorskip("numpy")
resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")

MEGABYTE = 1 << 20


@pytest.fixture
def run_with(program, tmp_path):
    def run(megabytes, line):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (megabytes * MEGABYTE,) * 2)

        command = [program, *line.split()]
        return subprocess.run(
            command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, check=False
        )

    return run


@pytest.fixture
def ends_cleanly(run_with):
    """Raises the limit until the command works. Until then, it must blame the lack of memory."""

    def check(line):
        least = next(it for it in range(8, 999, 4) if run_with(it, "--version").returncode == 0)
        for megabytes in range(least + 4, least + 400, 6):
            done = run_with(megabytes, line)
            if done.returncode == 0:
                assert megabytes > least + 4, "the limit never mattered"
                return
            assert (done.returncode, "memory" in done.stderr) == (2, True), done.stderr
        pytest.fail("it never had enough memory")

    return check


@pytest.mark.parametrize("compress", ["none", "deflate", "lzw", "zstd", "lerc"])
def test_a_tiff_of_one_strip(ends_cleanly, write_tif, compress):
    write_tif("a.tif", np.ones((1000, 1100)), compress=compress, blockysize=1000)
    ends_cleanly("info a.tif")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.pgm"])
def test_an_image(ends_cleanly, tmp_path, name):
    image = pytest.importorskip("PIL.Image").fromarray(np.zeros((4000, 3000), "u1"))
    image.save(tmp_path / name, progressive=True)
    ends_cleanly(f"info {name}")


@pytest.mark.parametrize("row", ["..\n", "1,2\n"])
def test_text_of_many_lines(ends_cleanly, tmp_path, row):
    (tmp_path / "a.txt").write_text(row * 150_000)
    ends_cleanly("info a.txt")


@pytest.mark.parametrize("output", ["-o d.csv", "-o d.tif", "-o d.png"])
def test_an_output(ends_cleanly, tmp_path, output):
    np.save(tmp_path / "a.npy", np.ones((300, 300), "f4"))
    ends_cleanly(f"field --cost a.npy --moves 8 --from 0,0 {output}")
