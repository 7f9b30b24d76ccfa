import pandas as pd
import pytest

from contest_core.cli import main

pytestmark = pytest.mark.usefixtures("few_rivals")


@pytest.mark.parametrize("then", ["a worker joins", "the scheduler stops"])
def test_a_cluster_without_workers_says_so(contest, tmp_path, monkeypatch, german, then):
    from distributed import LocalCluster

    file = tmp_path / "people.csv"
    out = tmp_path / "audit.csv"
    warn = main.warn
    pd.DataFrame([german.applicant(735).values]).to_csv(file, index=False)
    local = {"host": "127.0.0.1", "protocol": "tcp", "worker_dashboard_address": "127.0.0.1:0"}
    scheduler = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=0, processes=False, dashboard_address=None, scheduler_kwargs=scheduler, **local
    ) as cluster:

        def read_and_act(notes):
            warn(notes)
            if "no workers" in str(notes[0]):
                cluster.scale(1) if then == "a worker joins" else cluster.close()

        monkeypatch.setattr(main, "warn", read_and_act)
        address = cluster.scheduler_address
        code, _, errors = contest("audit", file, "--model", "paper-shallow", "--out", out, "--scheduler", address)
    assert errors.count(f"Waiting for one: dask worker {address}") == 1
    if then == "a worker joins":
        assert code == 0
        assert len(pd.read_csv(out)) == 1
    else:
        assert code == 1
        assert not out.exists()
        assert "Lost the Dask scheduler" in errors
