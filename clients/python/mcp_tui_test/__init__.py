"""Test terminal programs in real pseudo-terminals, with no sleeps and no stale screens.

Under pytest, ask for the fixture `tui`. Elsewhere, use `with launch(...) as term`.
"""

from ._errors import ServerError, TuiError
from ._terminal import Terminal
from ._tui import Tui, launch
from .tools import _VERSION

__version__ = _VERSION
__all__ = ["ServerError", "Terminal", "Tui", "TuiError", "launch"]
