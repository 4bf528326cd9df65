"""Templates and figures. Reads results and computes none."""

from parity.report.folder import write_report
from parity.report.page import render_html

__all__ = ["render_html", "write_report"]
