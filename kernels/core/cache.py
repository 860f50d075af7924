"""Numba's cache of compiled kernels, made safe against damaged files and failed writes.

Numba hands whatever it reads to pickle and LLVM, where one wrong bit aborts the process or runs as
machine code. So each file ends in a checksum, and one that fails it is compiled and saved again.
"""

import contextlib
import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


class CheckedCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(
            self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Numba's own loads the whole compiler and SciPy first, a quarter of a short run."""
        rtsys.initialize(target_context)  # the memory manager, which is all that cached code needs
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # the kernel runs all the same
            super().save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):
    # The index can name another entry's file, after a failed write or two at once.
    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._version, key), data))

    def load(self, key: Any) -> Any:
        label, data = super().load(key) or (None, None)
        return data if label == (self._version, key) else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None

    @contextlib.contextmanager
    def _open_for_write(self, path: str) -> Iterator[IO[bytes]]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(path) as file:
            file.write(_with_checksum(content.getvalue()))  # pickle ignores what follows it


def _with_checksum(content: bytes) -> bytes:
    return content + zlib.crc32(content, 1).to_bytes(4)  # from 1, or four zeros would pass


def _is_intact(path: str) -> bool:
    try:
        stored = Path(path).read_bytes()
    except OSError:
        return False
    return stored == _with_checksum(stored[:-4])
