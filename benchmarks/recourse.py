"""A search for 100 applicants against a search for one."""

from functools import partial
from statistics import mean

from benchmarks.common import HOME, machine, print_table, timed
from contest_core.desk.acting import OPERATOR, Desk
from contest_core.oversight import lab
from contest_core.recourse.advising import advise, refused, setting_for, title
from contest_core.recourse.generators import GENERATORS
from contest_core.workspace.folder import WorkspaceFolder


def main() -> None:
    from threadpoolctl import threadpool_limits

    world = lab.world(Desk.of(WorkspaceFolder(HOME), OPERATOR), on_toy=False)
    setting = setting_for(world, "ensemble", 0)
    rows = world.data.rows[setting.model.score(world.data.rows) <= world.threshold][:100]
    lines = []
    with threadpool_limits(1):
        for name in GENERATORS:
            advise(world, setting, name, refused(setting, most=1))
            alone = mean(timed(partial(advise, world, setting, name, row[None]))[1] for row in rows)
            together = mean(timed(partial(advise, world, setting, name, rows))[1] for _ in range(10))
            lines.append((title(name), f"{1000 * alone:.0f} ms", f"{together / alone:.1f}×"))
    print_table(f"Batched searches ({machine()})", ["Generator", "One, on average", f"{len(rows)} at once"], lines)


if __name__ == "__main__":
    main()
