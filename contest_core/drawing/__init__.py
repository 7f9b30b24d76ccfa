"""Markup and charts, which the pages and a notebook share."""
