"""The sizes past which the product refuses at once."""

from drej_core.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_NETWORK_BYTES = 50 * 2**20
MAX_WORKBOOK_CELLS = 20_000_000
MAX_PARQUET_CELLS = 20_000_000
MAX_NODES = 1_000_000
MAX_EDGES = 10_000_000
MAX_FEATURES = 100_000
MAX_FEATURE_VALUES = 100_000_000
MAX_CLASSES = 250
MAX_LAYERS = 128
MAX_DILATION = 16
MAX_RING_PAIRS = 50_000_000
MAX_TRAINING_BYTES = 8 * 2**30
MAX_KNN_NODES = 25_000
MAX_SKETCH_NODES = 12
MAX_CELLS = 10_000
MAX_SEEDS = 1_000
MAX_SPLITS = 100
MAX_WORKERS = 256
MAX_SITE_BYTES = 25_000_000
# What the app keeps for browsers that have left, all together.
MAX_KEPT_BYTES = 2 * 2**30
KEPT_HOURS = 12
# Wrong join codes in a minute, from one address and from all together.
WRONG_CODES_FROM_ONE, WRONG_CODES_FROM_ALL = 20, 200


def check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}. The limit is {limit:,}.")


def check_seeds(seeds: int) -> None:
    if not 1 <= seeds <= MAX_SEEDS:
        raise InputError(f"seeds must be from 1 to {MAX_SEEDS:,}, not {seeds}.")


def check_workers(workers: int | None) -> None:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}.")
