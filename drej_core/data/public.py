"""The public data sets that download on first use."""

import io

import numpy as np

from drej_core.data.downloads import Progress, RemoteFile, fetch
from drej_core.data.graph import Graph, build_graph
from drej_core.data.planetoid import PARTS, read_planetoid

_GITHUB = "https://raw.githubusercontent.com"
_PLANETOID = f"{_GITHUB}/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data"
_PLATONOV = (
    f"{_GITHUB}/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data"
)
_BLOB_IDS = {
    "ind.citeseer.allx": "592091071ac35b78599c722d0e60b1c655711728",
    "ind.citeseer.ally": "7503f81a0b6ac1cc21cb5a97073542a6b1dfe99c",
    "ind.citeseer.tx": "b2aff18aa1fc6f4f5e8c64db7643b59b24e42584",
    "ind.citeseer.ty": "3795f79df0cd1123f4478b77c148a5fbacc4cefb",
    "ind.citeseer.graph": "a01dca663d0103c130f525017a4a9c313037e286",
    "ind.citeseer.test.index": "62d9e3d5ed53c66b069125af98529d76c70d9b3e",
    "ind.pubmed.allx": "3b86bccf08111c37c632a9dd8ab63db25ea76361",
    "ind.pubmed.ally": "4c8bcdc80882dd225fe4dd4fafd723baa616ac97",
    "ind.pubmed.tx": "eee4f3c988fde0da87a9ec7b01ca5e7863c1b1f1",
    "ind.pubmed.ty": "225a0bb9bb6430e3925d04688daf6a0da964c07a",
    "ind.pubmed.graph": "76eb87e628a6b9d43fc31ea42c8c6c8f3e52b404",
    "ind.pubmed.test.index": "41f6befcb7750cc4858cb852f2b349a9598cb2f4",
    "chameleon_filtered.npz": "90a5725f5f5b4f4a9a02ded8595f86e2969b82ee",
    "minesweeper.npz": "cc2387032c65b92a5c520c473db1527cbb329d32",
    "squirrel_filtered.npz": "a59f6d2e0dc1f11b8e503c426e86f53124c21eb1",
    "texas.npz": "6d6e861782bb4458ee95077b0ca62d265097cf08",
    "wisconsin.npz": "c8f7f138e58a91b4042904b79363ec83008b2f57",
}
_NPZ_FILES = {
    "texas": "texas.npz",
    "wisconsin": "wisconsin.npz",
    "chameleon": "chameleon_filtered.npz",
    "squirrel": "squirrel_filtered.npz",
    "minesweeper": "minesweeper.npz",
}
_CLASS_NAMES = {"citeseer": ("AI", "ML", "IR", "DB", "Agents", "HCI")}


def files_of(name: str) -> list[RemoteFile]:
    if name in _NPZ_FILES:
        home, names = _PLATONOV, [_NPZ_FILES[name]]
    else:
        home, names = _PLANETOID, [f"ind.{name}.{part}" for part in PARTS]
    return [RemoteFile(file, home, _BLOB_IDS[file]) for file in names]


def load_public(name: str, progress: Progress | None = None) -> Graph:
    contents = fetch(files_of(name), progress)
    if name not in _NPZ_FILES:
        return read_planetoid(name, contents, _CLASS_NAMES.get(name))
    arrays = np.load(io.BytesIO(contents[0]))
    masks = [arrays[f"{part}_masks"] for part in ("train", "val", "test")]
    parts = (arrays[key] for key in ("edges", "node_labels", "node_features"))
    return build_graph(name, *parts, masks=masks)
