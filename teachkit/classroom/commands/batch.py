"""Executing submissions in parallel, and storing each result as soon as it is complete."""

import contextlib
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import islice

from teachkit.classroom.commands.synchronize import synchronize_sheets
from teachkit.classroom.commands.workspace import Workspace
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.results import ResultStatus, SetResult
from teachkit.classroom.execution.scoring import grade_file
from teachkit.classroom.grading.cache import InputHasher
from teachkit.classroom.grading.registration import Registration, hash_file
from teachkit.classroom.grading.row_assignment import assign_result_to_row
from teachkit.classroom.grading.store import GradeStore
from teachkit.notices import progress

MIN_EXPORT_INTERVAL_SECONDS = 1
MAX_EXPORT_TIME_SHARE = 0.02  # of the run, so that its time stays linear in the size of the class


@dataclass(frozen=True)
class Job:
    registration: Registration
    seed: int


class BatchRunner:
    def __init__(
        self, workspace: Workspace, settings: ExecutionSettings, hasher: InputHasher
    ) -> None:
        self.workspace, self.settings, self.hasher = (
            replace(workspace, download=None),
            settings,
            hasher,
        )
        self.default_set_name = settings.set_names[0] if len(settings.set_names) == 1 else ""
        self._next_export_time = 0.0

    def run_jobs(self, jobs: list[Job], worker_count: int | None) -> bool:
        """Run `jobs`, and return False if Ctrl-C interrupted them."""
        import joblib  # here, since adding up does not need it

        worker_count = worker_count or joblib.cpu_count()
        unfinished, queue = dict.fromkeys(jobs), iter(jobs)
        running: dict[Future[list[SetResult]], Job] = {}
        progress_bar = iter(progress(jobs, "grading"))
        with ThreadPoolExecutor(worker_count) as pool:
            try:
                while unfinished:
                    for job in islice(queue, 2 * worker_count - len(running)):
                        running[pool.submit(self._execute_job, job)] = job
                    done = wait(running, timeout=1, return_when=FIRST_COMPLETED).done
                    finished = {running.pop(future): future.result() for future in done}
                    if finished or time.monotonic() > self._next_export_time:
                        self._store_results(finished.items())
                    for job in finished:
                        del unfinished[job]
                        next(progress_bar)
            except KeyboardInterrupt:
                print("Interrupted. The grades that were finished are kept.")
            finally:
                self.settings.cancelled.set()
                pool.shutdown(cancel_futures=True)
        if unfinished:
            interrupted = [SetResult(ResultStatus.INTERRUPTED, reason="the run was interrupted")]
            with self.workspace.open_store() as store:
                for job in unfinished:
                    if not store.list_latest_results(job.registration.submission):
                        self._store_result(store, job, interrupted)
        return not unfinished

    def _execute_job(self, job: Job) -> list[SetResult]:
        file = job.registration.file
        results = grade_file(file.read, replace(self.settings, seed=job.seed))
        if hash_file(file) != job.registration.submission.content_hash:
            return [SetResult(ResultStatus.INTERRUPTED, reason="the file changed during the run")]
        return results

    def _store_results(self, finished: Iterable[tuple[Job, list[SetResult]]]) -> None:
        # An edit that cannot be merged is reported at the end, when it may have been corrected.
        with self.workspace.open_store() as store:
            for job, results in finished:
                self._store_result(store, job, results)
        if (start := time.monotonic()) > self._next_export_time:
            with contextlib.suppress(ValueError), self.workspace.open_store() as store:
                synchronize_sheets(store, self.workspace)
            interval = (time.monotonic() - start) / MAX_EXPORT_TIME_SHARE
            self._next_export_time = start + max(interval, MIN_EXPORT_INTERVAL_SECONDS)

    def _store_result(self, store: GradeStore, job: Job, results: list[SetResult]) -> None:
        inputs_hash = self.hasher.hash_inputs(result.set_name for result in results)
        hashed = [(result, self.hasher.hash_checks(result.set_name)) for result in results]
        for stored in store.add_execution(
            job.registration.submission, job.seed, inputs_hash, hashed
        ):
            assign_result_to_row(store, stored, self.default_set_name)
