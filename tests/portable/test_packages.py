"""The three packages, side by side: this machine runs one, and qemu-user the two for Arm."""

import functools
import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TOP = Path(__file__).resolve().parents[2]
CACHE = Path(
    os.environ.get("CABINET_BENCH_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cabinet-bench"
)
# Each one's emulator, and where bookworm's C library for it lies.
ARM = {
    "arm64": ("qemu-aarch64", "/usr/aarch64-linux-gnu"),
    "armhf": ("qemu-arm", "/usr/arm-linux-gnueabihf"),
}
REPLAYS = sorted((TOP / "tests/released/609138c/data/replays").glob("*.script"))

# No other test needs the 32-bit package, and building it takes minutes.
ARMHF = pytest.param("armhf", marks=pytest.mark.slow)
on_arm = pytest.mark.parametrize("architecture", ["arm64", ARMHF])
on_each = pytest.mark.parametrize("architecture", ["amd64", "arm64", ARMHF])


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


class Package:
    def __init__(self, architecture, folder):
        self.architecture = architecture
        named = os.environ.get(f"CABINET_DEB_{architecture.upper()}")
        self.file = named or output_of(TOP / "tests/vm/build-package", architecture).strip()
        output_of("dpkg-deb", "--extract", self.file, folder)
        self.binary = folder / "usr/bin/cabinet"

    def run(self, *arguments, system=None, **options):
        emulator = []
        if self.architecture in ARM:
            program, bookworm = ARM[self.architecture]
            emulator = [program, "-L", system or bookworm]
        return output_of(*emulator, self.binary, *arguments, **options)

    def play(self, script, folder):
        """Returns the states that the script printed, and the pictures that it took."""
        folder.mkdir()
        states = self.run("script", input=script, cwd=folder).splitlines()
        return states, {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="session")
def package_for(tmp_path_factory):
    """Builds each package when it is first asked for."""
    return functools.cache(lambda name: Package(name, tmp_path_factory.mktemp(name)))


@pytest.fixture
def package(package_for, architecture):
    return package_for(architecture)


def pixels_changed(ours, theirs):
    ours, theirs = (np.array(Image.open(io.BytesIO(png))) for png in (ours, theirs))
    return int((ours != theirs).any(axis=-1).sum())


def with_every_games_visit(script):
    visits = sorted(TOP.glob("src/games/*/assets/tour.script"))
    return script.replace("# Each game's visit.\n", "\n".join(map(Path.read_text, visits)))


@on_arm
@pytest.mark.parametrize("path", [*REPLAYS, TOP / "assets/tour.script"], ids=lambda p: p.stem)
def test_a_recording_gives_the_same_state_and_pixels_as_on_a_pc(
    package_for, package, tmp_path, path
):
    script = with_every_games_visit(path.read_text()) + "screenshot last\n"
    script = re.sub("(?m)^screenshot .*", r"\g<0>\nstate", script)
    states, pictures = package_for("amd64").play(script, tmp_path / "pc")
    assert len(states) == len(pictures) > 0
    their_states, theirs = package.play(script, tmp_path / "arm")
    assert their_states == states
    changed = {shot: pixels_changed(pictures[shot], theirs[shot]) for shot in pictures}
    assert {shot: count for shot, count in changed.items() if count} == {}


@on_arm
def test_a_screen_of_16_bits_gets_the_same_pixels_as_on_a_pc(package_for, package, tmp_path):
    def frame_of(package):
        dump = tmp_path / package.architecture
        package.run("bench", "--reference", "--only", "800x480:RGB565", "--dump", dump)
        return np.fromfile(dump, np.uint16)

    expected = frame_of(package_for("amd64"))
    assert len(np.unique(expected)) > 16
    assert np.array_equal(frame_of(package), expected)


@on_arm
def test_it_plays_sound_with_trixies_c_library_and_alsa(package, tmp_path):
    heard = tmp_path / "heard.raw"
    alsa = f'pcm.tape {{ type file; file "{heard}"; format raw; slave.pcm {{ type null }} }}'
    (tmp_path / "alsa.conf").write_text(alsa)
    (tmp_path / "cabinet.toml").write_text('sound.device = "tape"')
    package.run(
        *("play", "coin", "--config", tmp_path / "cabinet.toml"),
        system=CACHE / "trixie",
        env=os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")},
    )
    assert np.fromfile(heard, np.int16).max() > 1000


@on_each
def test_it_depends_on_each_library_that_it_links_and_bookworm_has_them(package):
    depends = output_of("dpkg-deb", "--field", package.file, "Depends")
    elf = output_of("readelf", "--wide", "--dynamic", "--version-info", package.binary)
    for library in re.findall(r"Shared library: \[(.*)\]", elf):
        assert re.match(r"ld-linux|lib(c|m|gcc_s)\.so", library)
    elf = elf.replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")
    newest = max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", elf)))
    assert f"libc6 (>= 2.{newest}), libgcc-s1, libasound2t64 | libasound2" in depends
    assert newest <= 36


@on_arm
def test_it_loads_with_a_pi_5s_pages_of_16_kib(package):
    segments = output_of("readelf", "--wide", "--segments", package.binary)
    assert min(int(size, 16) for size in re.findall(r"(?m)LOAD .* (0x\w+)$", segments)) >= 16384


@on_each
def test_the_binary_is_at_most_12_mib_on_a_pi(package):
    assert package.binary.stat().st_size <= (13 if package.architecture == "amd64" else 12) << 20


@on_each
def test_lintian_finds_no_error(package):
    subprocess.run(["lintian", "--fail-on", "error", package.file], check=True)
