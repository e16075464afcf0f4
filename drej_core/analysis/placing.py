"""Places in the plane for a graph's nodes. Only the edges decide: labels play no part.

Each component is laid out alone, and then all are packed. A place is a complex number.
"""

import numpy as np
from scipy import sparse

_MOST_BY_STRESS = 100  # nodes of a component; it compares every pair of them
_MOST_PULLING = 60_000  # edges
_PIVOTS = 24
_GAP = 1.25  # ÷ √n: the distance to keep between n nodes in a disc of radius 1
_ASPECT = 1.25


def place(edges: np.ndarray, n: int, steps: int = 400) -> np.ndarray:
    """n × 2, within [−1, 1]."""
    links = _links(edges, n)
    _, component = sparse.csgraph.connected_components(links, directed=False)
    sizes = np.bincount(component)
    at = np.zeros(n, complex)
    by_component = np.argsort(component, kind="stable")
    for size in np.unique(sizes[sizes > 1]):
        members = by_component[sizes[component[by_component]] == size].reshape(-1, size)
        if size <= _MOST_BY_STRESS:
            found = _by_stress(_hops(links, members))
        else:
            found = np.array([_by_forces(links[it][:, it], steps) for it in members])
        at[members] = _in_square(_parted(_in_square(found)))
    at = _in_square(_packed(at, component, sizes))
    return np.column_stack([at.real, at.imag])


def _links(edges: np.ndarray, n: int) -> sparse.csr_array:
    first, second = edges.T
    links = sparse.csr_array((np.ones(len(edges), np.float32), (first, second)), shape=(n, n))
    return links + links.T


def _hops(links: sparse.csr_array, members: np.ndarray) -> np.ndarray:
    """Floyd–Warshall in all the components of one size at once: there may be thousands."""
    count, size = members.shape
    rows, columns = links[members.ravel()][:, members.ravel()].nonzero()
    hops = np.full((count, size, size), size, np.float32)
    hops[rows // size, rows % size, columns % size] = 1
    hops[:, range(size), range(size)] = 0
    for via in range(size):
        np.minimum(hops, hops[:, :, via, None] + hops[:, None, via], out=hops)
    return hops


def _scaled(hops: np.ndarray) -> np.ndarray:
    """Classical scaling of the (components ×) nodes × pivots distances: it finds a flat shape."""
    squares = hops.astype(float) ** 2
    squares -= squares.mean(axis=-1, keepdims=True)
    squares -= squares.mean(axis=-2, keepdims=True)
    x = _main_axis(squares)
    # On a long strip the next axis would be a curve in the first, so such curves are taken out.
    curves, _ = np.linalg.qr(x[..., None] ** np.arange(min(5, x.shape[-1] // 4 + 2)))
    y = _main_axis(squares - curves @ (curves.swapaxes(-1, -2) @ squares))
    # Nodes with the same neighbours would start in one place, and never part.
    noise = np.random.default_rng(0).normal(0, 0.02 * np.abs(x).mean(), (x.shape[-1], 2))
    return x + 1j * y + noise @ [1, 1j]


def _main_axis(rows: np.ndarray) -> np.ndarray:
    vectors, values, _ = np.linalg.svd(rows, full_matrices=False)
    return vectors[..., 0] * np.sqrt(values[..., :1])


def _by_stress(hops: np.ndarray) -> np.ndarray:
    """Draws each pair as far apart as it is in hops, caring most for near pairs (SMACOF)."""
    weights = (hops > 0) / np.maximum(hops, 1) ** 2
    laplacian = np.eye(hops.shape[1]) * weights.sum(axis=2, keepdims=True) - weights
    inverse, pulls = np.linalg.inv(laplacian + 1), weights * hops  # adding 1 fixes the centre
    at = _scaled(hops).astype(np.complex64)
    for _ in range(60):
        gaps = at[:, :, None] - at[:, None]
        wishes = (gaps * (pulls / (np.abs(gaps) + 1e-6))).sum(axis=2, keepdims=True)
        at = (inverse @ wishes.view(np.float32)).astype(np.float32).view(np.complex64)[:, :, 0]
    return at


def _by_forces(links: sparse.csr_array, steps: int) -> np.ndarray:
    """Edges pull, and each step a random few nodes push, so a step costs O(n + m), not O(n²)."""
    rng, n = np.random.default_rng(0), links.shape[0]
    # Forces alone cannot undo a fold, so they start from the distances to a few nodes.
    pivots = rng.choice(n, _PIVOTS, replace=False)
    start = _scaled(sparse.csgraph.dijkstra(_lengths(links), indices=pivots).T)
    if links.nnz > 2 * _MOST_PULLING:
        edges = np.column_stack(sparse.triu(links).nonzero())
        links = _links(edges[rng.choice(len(edges), _MOST_PULLING, replace=False)], n)
    mass = links.sum(axis=1) + 1
    at = (0.4 * np.sqrt(mass.sum() * mass.mean()) * start / start.std()).astype(np.complex64)

    for heat in np.linspace(1, 0.02, steps):
        others = rng.permutation(n)[:128]
        dx, dy = at.real[:, None] - at.real[others], at.imag[:, None] - at.imag[others]
        strength = mass[others] * (n / len(others)) / (dx * dx + dy * dy + 1)
        push = np.einsum("ij,ij->i", dx, strength) + 1j * np.einsum("ij,ij->i", dy, strength)
        pull = (links @ at - (mass - 1) * at) / mass
        at += 0.9 * heat * (pull + 0.05 * push - 0.04 * at)

    # Stray nodes drift far out; bring them to the rim, so that the rest fills the picture.
    at -= at.mean()
    radius = np.maximum(np.abs(at), 1e-9)
    rim = 1.08 * np.quantile(radius[mass >= min(3, mass.max())], 0.98)
    return at * np.minimum(1, (rim + 0.15 * (radius - rim)) / radius)


def _lengths(links: sparse.csr_array) -> sparse.csr_array:
    """Shorter where the ends share neighbours, which tells a grid's sides from its diagonals."""
    quiet = links[np.diff(links.indptr) <= 32]  # pairs through a hub would be too many
    return (links + (quiet.T @ quiet).multiply(links)).power(-0.7)


def _parted(at: np.ndarray) -> np.ndarray:
    """Pushes apart a row's nodes that are too close. Large components keep their clumps."""
    from scipy.spatial import KDTree  # slow to import, and only a worker needs it

    count, size = at.shape
    gap = _GAP / np.sqrt(size) * min(1, np.sqrt(200 / size))
    shifts = 4 * np.arange(count)[:, None]  # so that components do not meet
    flat = (at + shifts).astype(complex).ravel()
    for _ in range(60 if size <= _MOST_BY_STRESS else 15):
        tree = KDTree(np.column_stack([flat.real, flat.imag]))
        first, second = tree.query_pairs(0.98 * gap, output_type="ndarray").T
        if not len(first):
            break
        between = flat[first] - flat[second]
        shove = 0.5 * (gap - np.abs(between)) * np.exp(1j * np.angle(between))
        np.add.at(flat, first, shove)
        np.add.at(flat, second, -shove)
    return flat.reshape(at.shape) - shifts


def _packed(at: np.ndarray, component: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A square for each component, with an area to suit its nodes: in columns, largest first."""
    widths = sizes**0.6  # more than √, or hundreds of pairs would crowd out a large component
    sides = widths + sizes**0.25
    height = max(sides.max(), np.sqrt((sides**2).sum() / _ASPECT))
    centres = np.zeros(len(sizes), complex)
    left = top = column = 0.0
    for number in np.argsort(-sizes, kind="stable"):
        side = sides[number]
        if top + side / 2 > height:
            left, top = left + column, 0.0
        if top == 0:
            column = side
        centres[number] = complex(left + column / 2, -top - side / 2)
        top += side
    return centres[component] + at * widths[component] / 2


def _in_square(at: np.ndarray) -> np.ndarray:
    """Each row centred, and as large as fits within [−1, 1]."""
    both = np.stack([at.real, at.imag]).astype(float)
    both -= (both.max(axis=-1, keepdims=True) + both.min(axis=-1, keepdims=True)) / 2
    both /= np.maximum(np.abs(both).max(axis=(0, -1), keepdims=True), 1e-9)
    return both[0] + 1j * both[1]
