import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from drej_core.nn.catalogue import MODELS

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def missing():
    """Skip for want of something on a user's machine; fail for it in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def public_data(missing):
    """The folder of public graphs, with datasets/ and user_files/ in it."""
    if not SHARED_DATA.is_dir():
        missing(f"the public graphs are not in {SHARED_DATA}")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test reads the user's cache or downloads from beyond this machine."""
    datasets = SHARED_DATA / "datasets"
    data = datasets if datasets.is_dir() else tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DREJ_DATA", str(data))
        patch.setenv("DREJ_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DREJ_MIRROR", "http://127.0.0.1:9")
        yield


@pytest.fixture(autouse=True)
def built_in_models_alone():
    """A test's plug-ins leave with it."""
    yield
    for name in [name for name, entry in MODELS.items() if entry.plugin]:
        del MODELS[name]
