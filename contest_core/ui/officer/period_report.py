"""The report on a period, as a download."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.casework import officer_steps
from contest_core.oversight import reporting
from contest_core.oversight.report.scope import Scope
from contest_core.ui import blocks, files
from contest_core.wording import Text


def panel(desk: Desk) -> None:
    with st.expander(Text("committee.page.title"), key="report"):
        blocks.say(Text("committee.page.lead"))
        first, last, which = st.columns(3)
        start = first.date_input(Text("committee.page.from"), None, key="report from", format="YYYY-MM-DD")
        end = last.date_input(Text("committee.page.to"), None, key="report to", format="YYYY-MM-DD")
        product = which.selectbox(
            Text("committee.page.product"),
            sorted({*desk.workspace.products, *officer_steps.products(desk)}),
            None,
            key="report product",
            placeholder=Text("committee.all-products"),
            accept_new_options=True,  # a product without a model or a case is known only to its decisions
        )
        name = f"report-{desk.today}"

        def archive(desk: Desk) -> bytes:
            with blocks.progress(Text("audit.auditing")) as progress:
                return reporting.make(desk, Scope.read(start, end, product), progress).zipped(f"{name}.pdf")

        files.download(Text("committee.page.download"), f"{name}.zip", archive, primary=True)
