"""Run the engine's tests on the lowest version of each library that pyproject.toml allows.

python scripts/lowest_versions.py [OPTIONS FOR PYTEST]

Use the oldest supported Python, as old releases have no wheels for new ones. On Linux it fetches
about 3 GB, most of which UV_TORCH_BACKEND=cpu saves. The environment is deleted afterwards; uv's
cache is not.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def main(pytest_options: list[str]) -> int:
    uv = [sys.executable, "-m", "uv"]
    with tempfile.TemporaryDirectory(prefix="drej-lowest-") as folder:
        python = Path(folder, "Scripts/python.exe" if sys.platform == "win32" else "bin/python")
        install = ["pip", "install", "--python", str(python), "--resolution", "lowest-direct"]
        for command in (
            [*uv, "venv", "--python", sys.executable, folder],
            [*uv, *install, "--editable", ".[test]"],
            [str(python), "-m", "pytest", "--ignore=tests/browser", *pytest_options],
        ):
            if status := subprocess.run(command, cwd=ROOT).returncode:
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
