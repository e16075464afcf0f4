"""Each platform gets a torch that installs there, and every pin lies in its declared range."""

import tomllib

import pytest
from driving import ROOT
from packaging.requirements import Requirement

PINS = [
    Requirement(line.partition("  #")[0])
    for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith(("#", "-"))
]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
RANGES = [Requirement(line) for line in PROJECT["dependencies"]]


def platform(name, release, version):
    return {"sys_platform": name, "platform_release": release, "platform_version": version}


def mac(darwin):
    built = "Mon Apr 22 20:49:37 PDT 2024; root:xnu-8796.141.3.705.2~1/RELEASE_ARM64_T6000"
    return platform("darwin", darwin, f"Darwin Kernel Version {darwin}: {built}")


WINDOWS = platform("win32", "11", "10.0.22631")


def on(environment, requirements):
    return [it for it in requirements if it.marker is None or it.marker.evaluate(environment)]


@pytest.mark.parametrize(
    ("environment", "torch"),
    [
        (platform("linux", "6.1.0-18-amd64", "#1 SMP Debian 6.1.76-1 (2024-02-01)"), "2.15.0"),
        (platform("linux", "6.8.0-40-generic", "#40~22.04.3-Ubuntu SMP"), "2.15.0"),
        (WINDOWS, "2.15.0"),
        (platform("win32", "2022Server", "10.0.20348"), "2.15.0"),
        *((mac(darwin), "2.11.0") for darwin in ("20.6.0", "21.6.0", "22.6.0")),  # macOS 11 to 13
        *((mac(darwin), "2.15.0") for darwin in ("23.0.0", "25.1.0")),
    ],
)
def test_one_pin_for_each_library_and_within_its_range(environment, torch):
    pins = on(environment, PINS)
    versions = {it.name: str(it.specifier).removeprefix("==") for it in pins}
    assert len(versions) == len(pins) and versions["torch"] == torch
    for allowed in on(environment, RANGES):
        assert versions[allowed.name] in allowed.specifier


def test_windows_never_gets_the_torch_with_too_long_a_path():
    assert not all("2.13.0" in it.specifier for it in on(WINDOWS, RANGES) if it.name == "torch")
