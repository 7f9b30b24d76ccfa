"""The case desk. Each call takes a `Desk`, which says who is acting, and checks that they may."""

from contest_core.desk.acting import Actor, Desk
