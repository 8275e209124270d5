"""`--scheduler`, on a real Dask cluster on loopback."""

import os
import signal
import sys

import pytest

import outside
from helpers import filler

RULE = "- Never send a draft to the printer before it is signed.\n"
FILES = {
    f"s{n}/SKILL.md": f"[x](gone{n}.md)\n\n## Rules\n\n{RULE * 2}\n## Sort\n\n{filler(n, 5)}"
    for n in range(24)
}

on_dask = pytest.mark.skipif(
    not outside.has_own_network(), reason="Dask may look for its address outside: .ci/integration"
)


def listening_hosts():
    import psutil

    family = (psutil.Process(), *psutil.Process().children(recursive=True))
    return {c.laddr.ip for each in family for c in each.net_connections() if c.status == "LISTEN"}


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client, LocalCluster

    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs=http,
        ) as started,
        Client(started, set_as_default=False) as client,
    ):
        assert listening_hosts() == {"127.0.0.1"}
        yield client


@on_dask
@pytest.mark.parametrize("args", [(), ("--no-cache",), ("--diff",)])
def test_a_check_gives_the_local_results(make_repo, cluster, args):
    repo = make_repo(FILES)
    remote = repo.report(*args, "--scheduler", cluster.scheduler.address)
    assert remote == repo.report(*args, "--no-cache")
    assert len(remote["findings"]) >= len(FILES)


@on_dask
def test_an_index_is_the_local_one(make_repo, cluster):
    repo = make_repo(FILES)
    repo.run("library", "index", ".", "--out", "../local.db")
    repo.run(
        "library", "index", ".", "--out", "../remote.db", "--scheduler", cluster.scheduler.address
    )
    assert repo.read("../remote.db") == repo.read("../local.db")


@on_dask
def test_a_worker_is_killed_on_the_way(make_repo, cluster, monkeypatch):
    from skillzip_lint.cli import output

    repo = make_repo(FILES)
    local = repo.report("--no-cache")
    workers, killed = cluster.run(os.getpid), []

    def kill_after_the_first(results, total, label):
        for result in results:
            if not killed:
                held = cluster.has_what()
                killed.append(workers[max(workers, key=lambda worker: len(held[worker]))])
                os.kill(killed[0], signal.SIGKILL)
            yield result

    monkeypatch.setattr(output, "progress", kill_after_the_first)
    assert repo.report("--no-cache", "--scheduler", cluster.scheduler.address) == local
    assert killed[0] not in cluster.run(os.getpid, on_error="ignore").values()


@on_dask
def test_a_worker_without_the_files_stops_the_run(cluster, tmp_path):
    from skillzip_lint.basics.errors import UsageError
    from skillzip_lint.engine.cluster import connected

    with (
        connected(cluster.scheduler.address, [str(tmp_path / "unmounted")]) as remote,
        pytest.raises(UsageError, match=r"a worker can't see .*unmounted"),
    ):
        list(remote.map(max, 1, [2]))


@on_dask
def test_no_scheduler_answers(make_repo, monkeypatch):
    monkeypatch.setattr("skillzip_lint.engine.cluster.CONNECT_SECONDS", 0.3)
    done = make_repo(FILES).run("--scheduler", "tcp://127.0.0.1:9")
    assert (done.code, "no Dask scheduler answers" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((), "install the `cluster` extra"),
        (("--jobs", "2"), "choose one"),
        (("--fix",), "doesn't go with"),
        (("--staged",), "doesn't go with"),
    ],
)
def test_what_is_refused(make_repo, monkeypatch, args, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = make_repo({"a/SKILL.md": "# A\n"}).run(*args, "--scheduler", "tcp://127.0.0.1:9")
    assert (done.code, message in done.err) == (2, True)
