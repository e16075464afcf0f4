"""Parquet tables."""

import io

import pandas as pd

from drej_core import limits
from drej_core.readers.files import reading
from drej_core.readers.inputs import Upload


def read_parquet(file: Upload) -> pd.DataFrame:
    from pyarrow import parquet  # slow to import

    with reading(file.name, "a Parquet table"):
        layout = parquet.read_metadata(io.BytesIO(file.data))
        limits.check_limit("rows", layout.num_rows, 2 * limits.MAX_EDGES)
        groups = [layout.row_group(index) for index in range(layout.num_row_groups)]
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        limits.check_limit("cells", sum(c.num_values for c in chunks), limits.MAX_PARQUET_CELLS)
        unpacked = sum(chunk.total_uncompressed_size for chunk in chunks)
        limits.check_limit("bytes when unpacked", unpacked, limits.MAX_UNPACKED_BYTES)
        # Text that the file stores once stays stored once, and long ids beside gaps stay exact.
        paths = [column.path for column in layout.schema]
        stored = parquet.ParquetFile(io.BytesIO(file.data), read_dictionary=paths)
        return stored.read(use_threads=False).to_pandas(integer_object_nulls=True)
