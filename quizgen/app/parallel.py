"""An ordered map over worker processes, for long jobs made of independent items."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NoReturn, TypeVar

from quizgen.model.errors import UserError

Settings = TypeVar("Settings")
State = TypeVar("State")
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 3
"""Each takes about 100 MB to print an exam, and a whole run must fit in 500."""
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_AHEAD = 2
"""Batches submitted for each worker, so that it has the next at hand."""

_state: Callable[[], Any]
"""In a worker, gives the result of `setup`."""


def parallel_map(
    function: Callable[[State, Item], Result],
    items: Iterable[Item],
    setup: Callable[[Settings], State],
    settings: Settings,
    *,
    per_worker: int = 20,
    batch: int = 4,
    workers: int | None = None,
) -> closing[Generator[Result, None, None]]:
    """Gives `function(state, item)` for each item in order, where each process has one `state = setup(settings)`.

        with parallel_map(lay_out_copy, range(300), open_press, request) as results:
            for result in results: ...

    Both functions must be top-level, and settings, items and results must pickle. A result must not depend on
    which items its process saw before. Items are read, and results are held, only a few batches ahead.

    A worker is started for every `per_worker` items, up to `workers` (by default the cores); where that makes fewer
    than two, the work is done in this process. An exception is raised where its item's result was due. Leaving the
    block ends the workers, and while they run SIGTERM unwinds like Ctrl-C.
    """

    def results() -> Generator[Result, None, None]:
        rest = iter(items)
        first = list(islice(rest, (workers or min(_cores(), MAX_WORKERS)) * per_worker))
        count, every = len(first) // per_worker, chain(first, rest)
        if count < 2:
            state = setup(settings)
            yield from (function(state, item) for item in every)
            return
        batches = iter(lambda: list(islice(every, batch)), [])
        # A command that has said what SIGTERM does ends the same way with workers as without.
        on_stop = signal.getsignal(signal.SIGTERM) or _unwind
        with _handling(signal.SIGTERM, on_stop), _pool(count, partial(setup, settings)) as pool:
            submit = partial(pool.submit, _run_batch, function)
            # The workers start here. They inherit the ignoring, so Ctrl-C cannot print a traceback meanwhile.
            with _postponing(signal.SIGTERM), _handling(signal.SIGINT, signal.SIG_IGN):
                due = deque(map(submit, islice(batches, _AHEAD * count)))
            while due:
                finished, error = _outcome(pool, due.popleft())
                due.extend(map(submit, islice(batches, 1)))
                yield from finished
                if error:
                    raise error

    return closing(results())


def unchanged(settings: Settings) -> Settings:
    """The `setup` for workers that need only their settings."""
    return settings


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(count: int, setup: Callable[[], Any]) -> Iterator[Any]:
    pool: Any = ProcessPoolExecutor(count, multiprocessing.get_context(START_METHOD), _start_worker, (setup,))
    try:
        yield pool
    except BrokenExecutor:
        raise UserError("A worker process was stopped, perhaps for lack of memory. Try again.") from None
    finally:
        # The executor would let running batches finish, and would wait for ever for a result that was half sent.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool._result_queue._writer.close()
        pool.shutdown(cancel_futures=True)


def _outcome(pool: Any, future: Future[Result]) -> Result:
    """The executor does not notice a worker that is killed while it sends a result."""
    while not wait([future], timeout=1).done:
        if not all(worker.is_alive() for worker in list(pool._processes.values())):
            raise BrokenExecutor
    return future.result()


def _start_worker(setup: Callable[[], Any]) -> None:
    global _state
    _state = cache(setup)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The collector would copy the memory shared with the parent, and keep walking caches that hold no cycles.
    gc.freeze()
    gc.set_threshold(100_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> NoReturn:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run_batch(function: Callable[[Any, Item], Result], batch: list[Item]) -> tuple[list[Result], Exception | None]:
    """The results up to the first item that fails, and its error."""
    results = []
    try:
        for item in batch:
            results.append(function(_state(), item))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return results, error
    return results, None


def _unwind(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)


@contextmanager
def _postponing(number: int) -> Iterator[None]:
    """Python discards what a handler raises inside the hooks that run around a fork, and the run would go on."""
    arrived: list[int] = []
    with _handling(number, lambda received, _: arrived.append(received)):
        yield
    if arrived:
        signal.raise_signal(number)


@contextmanager
def _handling(number: int, handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
