"""Reading a time series from a file as it was downloaded, or as a spreadsheet saved it.

A file becomes a grid of text (`cells`), and the table is found in the grid (`table`). Some columns
tell the time (`times`, `units`) and one holds the values (`columns`), as their text shows
(`kinds`). Last, that text is parsed (`dates`, `values`). Rows are indexed by line, for errors.
"""

from trendbook.reading.climdiv import read_climdiv
from trendbook.reading.series import read_series

__all__ = ["read_climdiv", "read_series"]
